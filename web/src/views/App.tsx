import type { VNode } from "preact";
import { saveRules } from "../state/download.ts";
import { hasGallery, isBrowsing, isSharing, notice, question } from "../state/screen.ts";
import { isAtRisk } from "../state/shelf.ts";
import { file } from "../state/work.ts";
import { texts } from "../texts/texts.ts";
import { Dialog } from "./Dialog.tsx";
import { Gallery } from "./Gallery.tsx";
import { GameView } from "./GameView.tsx";
import { Header } from "./Header.tsx";
import { Icon } from "./Icon.tsx";
import { Messages } from "./Messages.tsx";
import { Share } from "./Share.tsx";

function Notices(): VNode {
  const t = texts.value;
  const told = notice.value;
  return (
    <>
      {told && (
        <div class={`notice row spread ${told.isError ? "error" : ""}`} role="alert">
          <div>
            {told.words && <p>{told.words(t)}</p>}
            <Messages said={told.said ?? []} />
          </div>
          <button
            type="button"
            class="quiet"
            aria-label={t.close}
            onClick={() => (notice.value = null)}
          >
            <Icon name="close" />
          </button>
        </div>
      )}
      {isAtRisk.value && (
        <div class="notice row spread" role="status">
          <p>{t.atRisk}</p>
          <button type="button" onClick={saveRules}>
            {t.saveFile}
          </button>
        </div>
      )}
    </>
  );
}

function Confirmation(): VNode | null {
  const t = texts.value;
  const asked = question.value;
  if (!asked) return null;
  return (
    <Dialog title={asked.title(t)} onClose={() => asked.answer(false)}>
      <p>{asked.body(t)}</p>
      <div class="row end">
        <button type="button" onClick={() => asked.answer(false)}>
          {t.cancel}
        </button>
        <button type="button" class="primary" onClick={() => asked.answer(true)}>
          {asked.yes(t)}
        </button>
      </div>
    </Dialog>
  );
}

export function App(): VNode {
  return (
    <div class={`app ${isBrowsing.value ? "browsing" : ""}`}>
      <Header />
      <div class="notices">
        <Notices />
      </div>
      <main>{file.value && <GameView />}</main>
      {hasGallery.value ? <Gallery /> : <div class="gallery" />}
      <Confirmation />
      {isSharing.value && <Share />}
    </div>
  );
}
