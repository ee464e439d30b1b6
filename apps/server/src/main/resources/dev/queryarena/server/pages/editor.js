// A SQL editor that can mark where an error is.

export class Editor {
  #view;
  #unmark = () => {};

  // It takes the place of the holder's text.
  constructor(holder, {onEdit = () => {}, readOnly = false} = {}) {
    const value = holder.textContent;
    holder.replaceChildren();
    this.#view = CodeMirror(holder, {
      value,
      readOnly,
      mode: 'text/x-pgsql',
      theme: 'arena',
      lineNumbers: true,
      lineWrapping: true,
      matchBrackets: true,
      screenReaderLabel: holder.dataset.label,
      // Tab leads on to the next control, or the keyboard could never leave.
      extraKeys: {Tab: false, 'Shift-Tab': false},
    });
    this.#view.on('change', () => {
      this.clearError();
      onEdit();
    });
  }

  get text() {
    return this.#view.getValue();
  }

  set text(value) {
    if (value !== this.text) this.#view.setValue(value);
  }

  // Another text altogether, which Undo must not leave.
  open(value) {
    this.text = value;
    this.clearError();
    this.#view.clearHistory();
  }

  // It cannot measure itself while it is hidden.
  redraw() {
    this.#view.refresh();
  }

  clearError() {
    this.#unmark();
    this.#unmark = () => {};
  }

  // For a query, the server counts from its first character that is not white space.
  markQueryError(message) {
    const [, line, column, cause] = /line (\d+), column (\d+): (.*)/s.exec(message) ?? [];
    if (!line) return;
    const start = this.#view.posFromIndex(this.text.length - this.text.trimStart().length);
    this.markError(start.line + Number(line), cause, Number(column) + (line === '1' ? start.ch : 0));
  }

  // Lines and columns count from 1.
  markError(lineNumber, cause, column) {
    this.clearError();
    const view = this.#view;
    const {line} = view.clipPos({line: lineNumber - 1, ch: 0});
    const token = column && view.getTokenAt({line, ch: column}, true);
    const place = token && view.markText({line, ch: token.start}, {line, ch: token.end}, {className: 'error-place'});
    const handle = view.addLineClass(line, 'background', 'error-line');
    const note = view.addLineWidget(line, el('div', {class: 'error-note'}, cause));
    view.scrollIntoView({line, ch: 0}, 60);
    this.#unmark = () => {
      place?.clear();
      note.clear();
      view.removeLineClass(handle, 'background', 'error-line');
    };
  }
}
