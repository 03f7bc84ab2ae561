// Hands text to the reader: on the clipboard, or as a file.

import { write } from "../../views/explorer/web/dom.js";
import { saveFile } from "../../views/explorer/web/files.js";
import { pushButton } from "./dials.js";

const NOTICE_TIME = 2500;

/** @param {string} name @param {string} text */
export function giveFile(name, text) {
  saveFile(new Blob([text], { type: "application/octet-stream" }), name);
}

/** A room's plain http has no clipboard, so there the text is selected and copied as by hand. @param {string} label @param {() => string} text @param {HTMLElement} shownIn */
export function copyButton(label, text, shownIn) {
  const button = pushButton(label, async () => {
    let isCopied = true;
    try {
      await navigator.clipboard.writeText(text());
    } catch {
      if (shownIn instanceof HTMLInputElement) shownIn.select();
      else getSelection()?.selectAllChildren(shownIn);
      isCopied = document.execCommand("copy");
    }
    write(button, isCopied ? "Copied" : "Selected: now copy it");
    setTimeout(() => write(button, label), NOTICE_TIME);
  });
  return button;
}
