// Copying a link. navigator.clipboard is missing over plain http, which is how a class connects.

/** Copy the text of the element before this button. @param {HTMLElement} button */
export function copyBeside(button) {
  if (!button.previousElementSibling) return;
  getSelection()?.selectAllChildren(button.previousElementSibling);
  button.textContent = document.execCommand("copy") ? "Copied" : "Press Ctrl+C";
}
