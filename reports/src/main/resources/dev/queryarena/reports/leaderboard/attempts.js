// The list of attempts that every figure leads to.

const MAX_FILTER_OPTIONS = 2000;
const unlessAll = value => (value === ALL ? null : value);

const GAMES = {
  rewrite: {
    filters: {agent: 'Agent', task: 'Task', engine: 'Engine', difficulty: 'Difficulty', verdict: 'Verdict'},
    searchText: row => `${row.agent} ${row.task}`,
    show: showRewrite,
    csv: 'attempts.csv',
    columns: [
      {title: 'Task', value: row => row.task, style: 'prose', text: task => el('span', {class: 'link'}, breakable(task))},
      {title: 'Agent', value: row => row.agent, style: 'prose'},
      {title: 'Seed', value: row => row.seed, style: 'number optional'},
      {title: 'Engine', value: row => row.engine, style: 'optional'},
      {title: 'Verdict', value: row => row.verdict, text: verdictLabel},
      {title: 'Total', value: row => row.total, style: 'number', text: score},
      {title: 'Work ratio', value: row => row.work_ratio, style: 'number optional', text: times},
    ],
  },
  join: {
    filters: {agent: 'Agent', dataset: 'Dataset', mode: 'Mode', split: 'Split', template: 'Template', sound: 'Neither empty nor suspect'},
    searchText: row => `${row.agent} ${row.query}`,
    show: showJoin,
    csv: 'join-attempts.csv',
    columns: [
      {title: 'Query', value: row => row.query, text: query => el('span', {class: 'link'}, query)},
      {title: 'Agent', value: row => row.agent, style: 'prose'},
      {title: 'Dataset', value: row => row.dataset, style: 'optional'},
      {title: 'Mode', value: row => row.mode, style: 'optional'},
      {title: 'Multiple', value: row => row.multiple, style: 'number', text: times},
    ],
  },
};

const attemptList = {root: null, totals: {}, rows: {}};

async function loadRows(game) {
  const holders = [...document.querySelectorAll(`[data-rows="${game}"]`)];
  const blocks = await Promise.all(holders.map(unpack));
  return blocks
    .flatMap((rows, block) => rows.map((row, position) => Object.assign(row, {records: holders[block].nextElementSibling, position})))
    .map((row, index) => Object.assign(row, {address: `${game}-${index + 1}`}));
}

const rowsOf = game => (attemptList.rows[game] ??= loadRows(game));

// An attempt's address is its game and its number among that game's records.
async function openAttempt(address) {
  const [game, number] = address.split('-');
  const row = Object.hasOwn(GAMES, game) && (await rowsOf(game))[Number(number) - 1];
  if (!row) return showDialog('No such attempt', el('p', {}, `This page has no attempt “${address}”.`));
  const attempt = (await unpack(row.records))[row.position];
  choices.set({attempt: address});
  return GAMES[game].show(attempt, row);
}

function goToAttempts(game, filters) {
  const changes = {game, search: null};
  for (const field of Object.keys(GAMES[game].filters)) changes[`${game}.${field}`] = filters[field];
  choices.set(changes);
  drawAttempts().then(() => document.getElementById('attempts').scrollIntoView());
}

function attemptFilters(game, rows) {
  return Object.entries(GAMES[game].filters).map(([field, label]) => {
    const name = `${game}.${field}`;
    const options = distinct(rows, row => row[field]).slice(0, MAX_FILTER_OPTIONS).map(String).sort(naturalOrder);
    // A figure may lead to a value that no attempt has; the list must then be empty, not whole.
    const offered = [...new Set(['', ...options, choices.get(name) ?? ''])];
    return {field, ...choice(name, label, offered, drawAttempts, {text: option => option || 'any'})};
  });
}

async function drawAttempts() {
  const {root, totals} = attemptList;
  const game = choice('game', 'Game', Object.keys(GAMES).filter(name => totals[name] > 0), drawAttempts);
  const {columns, searchText, csv} = GAMES[game.value];
  const rows = await rowsOf(game.value);
  const filters = attemptFilters(game.value, rows);
  const active = filters.filter(filter => filter.value !== '');
  const filtered = rows.filter(row => active.every(({field, value}) => String(row[field]) === value));
  const open = row => openAttempt(row.address);
  const list = el('div', {});
  const search = text => {
    const wanted = text.toLowerCase();
    const found = wanted ? filtered.filter(row => searchText(row).toLowerCase().includes(wanted)) : filtered;
    show(list,
      el('p', {class: 'muted', role: 'status'}, `${count(found.length)} of ${count(rows.length)} attempts.`,
        rows.length < totals[game.value] && ` This page holds the first of the run’s ${count(totals[game.value])}; results.jsonl has them all, and the leaderboards count them all.`),
      table(columns.map(column => ({...column, open})), found, {csv: [csv]}));
  };
  const oninput = event => {
    choices.set({search: event.target.value});
    search(event.target.value);
  };
  const focused = root.querySelector(':focus')?.name;
  search(choices.get('search') ?? '');
  show(root,
    el('div', {class: 'filters'}, game.control, filters.map(filter => filter.control),
      el('label', {}, 'Search', el('input', {type: 'search', name: 'search', value: choices.get('search'), oninput})),
      active.length > 0 && el('button', {onclick: () => goToAttempts(game.value, {})}, 'Clear')),
    list);
  if (focused) document.getElementsByName(focused)[0]?.focus();
}
