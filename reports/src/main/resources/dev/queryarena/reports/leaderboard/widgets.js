// Elements, tables and filters. Data enters the page as text nodes only, never as markup.

const ALL = 'all';
const PAGE_ROWS = 25;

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
const link = (text, onclick, style = '') => el('button', {class: `plain ${style}`, onclick}, text);
const distinct = (rows, key) => [...new Set(rows.map(key))];
const naturalOrder = new Intl.Collator('en', {numeric: true}).compare;

const score = value => value.toFixed(3);
const percent = share => `${Math.round(100 * share)}%`;
const count = value => value.toLocaleString('en-US');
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
function choice(name, label, options, redraw, {initial = options[0], text = String} = {}) {
  const value = options.includes(choices.get(name)) ? choices.get(name) : initial;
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

// A column is {title, value, text?, style?, heat?, open?}: it sorts by value and shows text.
function tableCell(column, row) {
  const value = column.value(row);
  const content = value == null && !column.showsNull ? '–' : (column.text ?? String)(value, row);
  return el('td', {class: column.style, style: value != null && column.heat?.(value)},
    column.open && value != null ? link(content, () => column.open(row)) : content);
}

function table(columns, rows, pageRows = PAGE_ROWS) {
  const root = el('div', {});
  const view = {rows, column: null, direction: 1, start: 0};
  const sort = column => {
    view.direction = view.column === column ? -view.direction : 1;
    Object.assign(view, {column, start: 0, rows: sortedBy(rows, column.value, view.direction)});
    draw();
    root.querySelector('[aria-sort] button').focus();
  };
  const heading = column => el('th',
    {class: column.style, 'aria-sort': view.column === column && (view.direction > 0 ? 'ascending' : 'descending')},
    link(column.title, () => sort(column)));
  const turn = (text, start) => el('button',
    {disabled: start < 0 || start >= rows.length, onclick: () => { view.start = start; draw(); }}, text);
  function draw() {
    const page = view.rows.slice(view.start, view.start + pageRows);
    show(root,
      el('div', {class: 'scroll'}, el('table', {},
        el('thead', {}, el('tr', {}, columns.map(heading))),
        el('tbody', {}, page.map(row => el('tr', {}, columns.map(column => tableCell(column, row))))))),
      rows.length > pageRows && el('div', {class: 'pager'},
        turn('Previous', view.start - pageRows), turn('Next', view.start + pageRows),
        el('span', {class: 'muted'}, `${count(view.start + 1)} to ${count(view.start + page.length)} of ${count(rows.length)}`)));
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
