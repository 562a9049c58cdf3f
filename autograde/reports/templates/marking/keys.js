// Keys by name, such as "3", "a", "Enter" and "Ctrl+s", on any keyboard layout.

function keyName(event) {
  // The row of digits goes by position, as a French keyboard needs Shift for them.
  const digit = /^Digit(\d)$/.exec(event.code)?.[1];
  // Letters go by their sign, and by position only where that is not Latin.
  const isLatin = /^[ -~]+$/.test(event.key);
  const letter = isLatin ? null : /^Key([A-Z])$/.exec(event.code)?.[1];
  const key = digit ?? letter ?? event.key;
  const name = key.length === 1 ? key.toLowerCase() : key;
  return event.ctrlKey || event.metaKey ? `Ctrl+${name}` : name;
}

// `anywhere` also holds while the marker types in a box; `outside` only while they do not.
function bindKeys({ anywhere = {}, outside = {} }) {
  addEventListener("keydown", (event) => {
    if (event.altKey || event.isComposing || event.defaultPrevented || !event.key) return;
    const name = keyName(event);
    const isTyping = event.target.matches("input, textarea, select");
    const isPressing = name === "Enter" && event.target.matches("button, summary");
    const action = anywhere[name] ?? (isTyping || isPressing ? null : outside[name]);
    if (!action) return;
    event.preventDefault();
    // A key that is held down must not tick and untick, or rush through answers.
    if (!event.repeat || name.startsWith("Arrow")) action();
  });
}

// A click leaves the focus on the page, so that Enter still goes on.
addEventListener("mousedown", (event) => {
  if (event.target.closest("button, summary")) {
    event.preventDefault();
    document.activeElement.blur();
  }
});
