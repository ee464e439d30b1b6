// Tables and filters.

const ALL = 'all';
const PAGE_ROWS = 25;

const link = (text, onclick, style = '') => el('button', {class: `plain ${style}`, onclick}, text);
// A long name may break after an underscore.
const breakable = name => name.split(/(?<=_)/).map(part => [part, el('wbr', {})]);
const distinct = (rows, key) => [...new Set(rows.map(key))];
const naturalOrder = new Intl.Collator('en', {numeric: true}).compare;

const score = value => value.toFixed(3);
// Only the whole is 100%, and only nothing is 0%.
const percent = share => `${share > 0 && share < 1 ? Math.min(99, Math.max(1, Math.round(100 * share))) : Math.round(100 * share)}%`;
const times = value => `${rounded(value)}×`;
const place = rank => (rank ? rank.place + (rank.tied ? '=' : '') : '–');
const verdictLabel = verdict => el('span', {class: 'verdict', style: `--colour: var(--${verdict})`}, verdict);

function rounded(value) {
  if (value >= 1e9) return value.toExponential(1).replace('+', '');
  return value.toLocaleString('en-US', {minimumSignificantDigits: 3, maximumSignificantDigits: 3});
}

function groupBy(rows, key) {
  const groups = new Map();
  for (const row of rows) {
    if (!groups.has(key(row))) groups.set(key(row), []);
    groups.get(key(row)).push(row);
  }
  return groups;
}

async function unpack(holder) {
  const text = atob(holder.textContent);
  const bytes = new Uint8Array(text.length);
  for (let i = 0; i < text.length; i++) bytes[i] = text.charCodeAt(i);
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream('gzip'))).json();
}

// Choices live in the address, so that a link to the page is a link to the view.
const choices = {
  get: name => new URLSearchParams(location.search).get(name),
  set(changes) {
    const address = new URL(location.href);
    for (const [name, value] of Object.entries(changes)) {
      if (value == null || value === '') address.searchParams.delete(name);
      else address.searchParams.set(name, value);
    }
    history.replaceState(null, '', address);
  },
};

// The choice stored under the name, if it is among the options, with a control that changes it.
function choice(name, label, options, redraw, {initial = options[0], text = String, chosen = choices.get} = {}) {
  const value = options.includes(chosen(name)) ? chosen(name) : initial;
  const onchange = event => {
    choices.set({[name]: event.target.value});
    redraw();
    document.getElementsByName(name)[0]?.focus();
  };
  const select = el('select', {name, onchange},
    options.map(option => el('option', {value: option, selected: option === value}, text(option))));
  return {value, control: el('label', {}, label, select)};
}

function sortedBy(rows, value, direction) {
  const keys = distinct(rows, value).filter(key => key != null);
  keys.sort(typeof keys[0] === 'string' ? naturalOrder : (a, b) => a - b);
  const positions = new Map(keys.map((key, position) => [key, direction * position]));
  return rows
    .map(row => ({row, position: positions.get(value(row)) ?? keys.length}))
    .sort((a, b) => a.position - b.position)
    .map(entry => entry.row);
}

// A column is {title, value, text?, hint?, style?, heat?, open?}: it sorts by value and shows text.
function tableCell(column, row) {
  const value = column.value(row);
  const content = value == null && !column.showsNull ? '–' : (column.text ?? String)(value, row);
  return el('td', {class: column.style, style: value != null && column.heat?.(value)},
    column.open && value != null ? link(content, () => column.open(row)) : content);
}

// The CSV files are those of the run that hold the table's figures.
function table(columns, rows, {pageRows = PAGE_ROWS, csv = []} = {}) {
  const root = el('div', {});
  const view = {rows, column: null, direction: 1, start: 0};
  const sort = column => {
    view.direction = view.column === column ? -view.direction : 1;
    Object.assign(view, {column, start: 0, rows: sortedBy(rows, column.value, view.direction)});
    draw();
    root.querySelector('[aria-sort] button').focus();
  };
  const heading = column => el('th',
    {class: column.style, title: column.hint, 'aria-sort': view.column === column && (view.direction > 0 ? 'ascending' : 'descending')},
    link(column.title, () => sort(column)));
  const turn = (text, start) => el('button',
    {disabled: start < 0 || start >= rows.length, onclick: () => { view.start = start; draw(); }}, text);
  function draw() {
    const page = view.rows.slice(view.start, view.start + pageRows);
    show(root,
      el('div', {class: 'scroll'}, el('table', {},
        el('thead', {}, el('tr', {}, columns.map(heading))),
        el('tbody', {}, page.map(row => el('tr', {}, columns.map(column => tableCell(column, row))))))),
      el('div', {class: 'pager'},
        rows.length > pageRows && [
          turn('Previous', view.start - pageRows), turn('Next', view.start + pageRows),
          el('span', {class: 'muted'}, `${count(view.start + 1)} to ${count(view.start + page.length)} of ${count(rows.length)}`),
        ],
        el('span', {class: 'files'}, csv.map(file => el('a', {href: file, download: file}, file)))));
  }
  draw();
  return root;
}

// Builds its content when it is first opened.
function folded(title, content) {
  const details = el('details', {}, el('summary', {}, title));
  details.addEventListener('toggle', () => details.append(content()), {once: true});
  return details;
}
