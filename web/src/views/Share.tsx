import { useSignal } from "@preact/signals";
import type { VNode } from "preact";
import { useEffect, useRef } from "preact/hooks";
import { download, nameWith, saveRules } from "../state/download.ts";
import { writeLink } from "../state/link.ts";
import { pageWith } from "../state/saved-page.ts";
import { isSharing } from "../state/screen.ts";
import { gameSoFar } from "../state/work.ts";
import { texts } from "../texts/texts.ts";
import { Dialog } from "./Dialog.tsx";
import { Icon } from "./Icon.tsx";
import { CopyButton } from "./Sheet.tsx";

function Ways({ link }: { link: string }): VNode {
  const t = texts.value;
  const field = useRef<HTMLInputElement>(null);
  const address = `${location.href.replace(/#.*/s, "")}#${link}`;
  return (
    <>
      <div class="stack tight">
        <input
          ref={field}
          readOnly
          aria-label={t.link}
          value={address}
          onFocus={(event) => event.currentTarget.select()}
        />
        <p class="note">
          {t.linkHolds} {location.protocol === "file:" && t.linkIsLocal}
        </p>
        <div class="row">
          <CopyButton
            label={t.copyLink}
            copy={() => navigator.clipboard.writeText(address)}
            select={() => field.current?.focus()}
          />
        </div>
      </div>
      <hr />
      <p class="note">{t.pageHolds}</p>
      <button
        type="button"
        class="primary"
        onClick={() => download(nameWith(".html"), pageWith(link))}
      >
        <Icon name="download" />
        {t.savePage}
      </button>
    </>
  );
}

export function Share(): VNode {
  const t = texts.value;
  const game = gameSoFar.value;
  const link = useSignal<string | null>(null);
  const isTooLarge = useSignal(false);
  useEffect(() => {
    if (!game) return;
    writeLink(game).then(
      (written) => (link.value = written),
      () => (isTooLarge.value = true),
    );
  }, [game]);
  return (
    <Dialog title={t.share} onClose={() => (isSharing.value = false)}>
      {isTooLarge.value && <p role="alert">{t.badLink.tooLarge}</p>}
      {link.value && <Ways link={link.value} />}{" "}
      <button type="button" onClick={saveRules}>
        <Icon name="download" />
        {t.saveFile}
      </button>
    </Dialog>
  );
}
