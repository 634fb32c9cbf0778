/** A copy of this page that holds a link. */

/** As it was before anything was drawn, which is why this module is loaded early. */
const pristine = document.documentElement.cloneNode(true) as HTMLElement;

function linkIn(root: ParentNode): string {
  return root.querySelector("script#saved")?.textContent?.trim() ?? "";
}

/** Empty, unless this page is such a copy. */
export const ownLink = linkIn(pristine);

/** The link in a copy, of whichever release. Parsing it runs and loads nothing. */
export function linkOfPage(html: string): string {
  return linkIn(new DOMParser().parseFromString(html, "text/html"));
}

export function pageWith(link: string): string {
  const copy = pristine.cloneNode(true) as HTMLElement;
  copy.querySelector("script#saved")?.replaceChildren(link);
  return `<!doctype html>\n${copy.outerHTML}`;
}
