// A plain button, and one that copies text.

import { html, write } from "../../views/explorer/web/dom.js";

const NOTICE_TIME = 2500;

/** @param {string} text @param {() => void} press @param {string} [name] for a button that shows only a sign */
export function pushButton(text, press, name) {
  const button = html("button", { type: "button", class: "button", ...(name && { "aria-label": name, title: name }) }, text);
  button.onclick = press;
  return button;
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
