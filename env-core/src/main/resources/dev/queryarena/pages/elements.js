// What the leaderboard and the playground both draw. Data enters a page as text nodes only, never as markup.

function fill(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith('on')) node.addEventListener(name.slice(2), value);
    else if (value != null && value !== false) node.setAttribute(name, value);
  }
  node.append(...children.flat(Infinity).filter(child => child != null && child !== false));
  return node;
}

const el = (tag, attributes, ...children) => fill(document.createElement(tag), attributes, children);
const show = (parent, ...children) => parent.replaceChildren(...el('div', {}, children).childNodes);
const titled = (title, ...content) => el('div', {}, el('h3', {}, title), content);
const sideBySide = (...parts) => el('div', {class: 'pair'}, parts);

const count = value => value.toLocaleString('en-US');
const counted = (number, noun, plural = `${noun}s`) => `${count(number)} ${number === 1 ? noun : plural}`;
const engineName = engine => ({h2: 'H2', postgres: 'PostgreSQL'})[engine] ?? engine;

// All white space but one blank between two words, which nobody overlooks.
const HIDDEN_SPACE = /((?<!\S) | (?!\S)|[^\S ])/;
const SPACE_SIGNS = {' ': '·', '\t': '→', '\n': '↵', '\r': '↵'};

// The signs are drawn by the style sheet, so that a copy of the cell is still the value.
function valueCell(value) {
  if (value == null || value === '') return el('td', {}, el('i', {class: 'blank'}, value == null ? 'NULL' : 'empty'));
  return el('td', {}, value.split(HIDDEN_SPACE).map((part, index) =>
    (index % 2 === 0 ? part : el('span', {class: 'space', 'data-sign': SPACE_SIGNS[part] ?? '°'}, part))));
}

// Of equal rows, only as many are marked as are listed.
function rowsTable(title, {columns, rows, row_count: rowCount}, marked = []) {
  const left = marked.map(row => JSON.stringify(row));
  const takeMark = row => {
    const position = left.indexOf(JSON.stringify(row));
    return position >= 0 && left.splice(position, 1).length > 0;
  };
  const size = counted(rowCount, 'row') + (rows.length < rowCount ? `, the first ${rows.length} shown` : '');
  return el('figure', {class: 'rows'},
    el('figcaption', {}, el('b', {}, title), ' ', columns.length > 0 ? size : 'fails'),
    el('table', {},
      el('thead', {}, el('tr', {}, columns.map(name => el('th', {}, name)))),
      el('tbody', {}, rows.map(row => el('tr', {class: takeMark(row) && 'differs'}, row.map(valueCell))))));
}

// Takes a grade or the result of a check, and what to call the two queries.
function counterexample({counterexample: inserts, difference}, original, other) {
  if (!difference) return inserts != null && titled('Counterexample', el('pre', {}, inserts || '-- Every table is empty.'));
  const {database, expected, actual, missing, unexpected} = difference;
  const tooLongToSee = [expected, actual].some(result => result.rows.length < result.row_count);
  return [
    titled('Counterexample', database.length > 0
      ? el('div', {class: 'tables database'}, database.map(table => rowsTable(table.title, table)))
      : el('p', {}, 'Every table is empty.')),
    titled('Results on it',
      el('div', {class: 'tables results'},
        rowsTable(original, expected, missing.rows),
        rowsTable(other, actual, unexpected.rows),
        tooLongToSee && [['Missing', missing], ['Unexpected', unexpected]]
          .map(([title, table]) => table.row_count > 0 && rowsTable(title, table, table.rows))),
      missing.row_count + unexpected.row_count > 0 && el('p', {class: 'muted'}, 'Only one of the queries returns a marked row.')),
    inserts && el('details', {}, el('summary', {}, 'As INSERT statements'), el('pre', {class: 'inserts'}, inserts)),
  ];
}
