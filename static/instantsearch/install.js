for (const button of document.querySelectorAll(".snippet button")) {
  button.addEventListener("click", async () => {
    // The clipboard needs HTTPS. Without it, the selection is left for the user to copy.
    getSelection().selectAllChildren(button.nextElementSibling);
    if (!navigator.clipboard) return;
    await navigator.clipboard.writeText(button.nextElementSibling.textContent);
    button.textContent = button.closest(".install").dataset.copied;
  });
}
