// The join-order leaderboard.

const MAX_PROFILE_LINES = 24;

function openJoinAttempts({agent, slice}) {
  goToAttempts('join', {
    agent,
    dataset: slice.dataset,
    mode: slice.mode,
    split: unlessAll(slice.split),
    template: unlessAll(slice.template),
    sound: slice.sound_only ? 'true' : null,
  });
}

function joinTable(rows) {
  const figure = (title, field, style = '', text = rounded) =>
    ({title, value: row => row[field], style: `number ${style}`, text, open: openJoinAttempts});
  const partial = row => (row.planned < row.queries ? ` (${count(row.planned)} of ${count(row.queries)} queries)` : '');
  return table([
    ...(rows[0].oracle ? [] : [{title: 'Rank', value: row => row.rank?.place, text: (_, row) => place(row.rank)}]),
    {title: 'Agent', value: row => row.agent, style: 'prose key', open: openJoinAttempts,
      text: (agent, row) => [agent, partial(row), el('small', {}, `Sees: ${row.sees}`)]},
    figure('Geometric mean', 'geometric_mean', 'key'),
    figure('Median', 'median'),
    figure('p90', 'p90', 'optional'),
    figure('p99', 'p99', 'optional'),
    figure('Mean', 'mean', 'optional'),
    figure('Optimal', 'share_optimal', 'optional', percent),
    figure('Upstream mean', 'upstream_mean', 'optional'),
  ], rows, {csv: ['join-leaderboard.csv']});
}

function profileChart(title, rows, multiples) {
  // The lines end where the last of them reaches the top.
  const flat = multiples.findIndex((_, i) => rows.every(row => row.profile[i] === 1));
  const shown = flat < 0 ? multiples.length : flat + 1;
  return chart({
    title,
    x: {label: 'cost over the optimum, at most', log: true, text: value => `${tickText(value)}×`},
    y: {label: 'share of queries', from: 0, text: percent},
    series: rows.slice(0, MAX_PROFILE_LINES).map(row => ({
      name: row.agent,
      points: row.profile.slice(0, shown).map((share, i) => ({x: multiples[i], y: share, label: `within ${multiples[i]}×`})),
    })),
  });
}

function templateTable(rows, standings) {
  const templates = sortedBy([...groupBy(rows, row => row.slice.template).values()], group => group[0].slice.template, 1);
  return table([
    {title: 'Template', value: group => group[0].slice.template},
    {title: 'Queries', value: group => group[0].queries, style: 'number'},
    ...standings.slice(0, MAX_AGENT_COLUMNS).map(({agent}) => ({
      title: agent,
      value: group => group.find(row => row.agent === agent)?.geometric_mean,
      text: rounded,
      style: 'number heat',
      heat: multiple => `--shade: var(--wrong); --heat: ${Math.min(1, Math.log10(multiple) / 3)}`,
      open: group => openJoinAttempts(group.find(row => row.agent === agent)),
    })),
  ], templates, {pageRows: 100, csv: ['join-leaderboard.csv']});
}

// The standings that the reader has chosen, or else the main ones.
function joinSlice(data, redraw, chosen) {
  let rows = data.joins;
  const narrow = (field, label, preferred, text) => {
    const options = distinct(rows, row => String(row.slice[field]));
    const initial = options.includes(preferred) ? preferred : options[0];
    const {value, control} = choice(field, label, options, redraw, {initial, text, chosen});
    rows = rows.filter(row => String(row.slice[field]) === value);
    return control;
  };
  const filters = [
    narrow('dataset', 'Dataset', 'joingym'),
    narrow('mode', 'Mode', 'left-deep'),
    narrow('split', 'Split', 'test'),
    narrow('sound_only', 'Empty and suspect queries', 'false', only => (only === 'true' ? 'left out' : 'included')),
  ];
  const byTemplate = rows.filter(row => row.slice.template !== ALL);
  filters.push(narrow('template', 'Template', ALL));
  return {rows, byTemplate, filters};
}

function drawJoins(root, data) {
  const {rows, byTemplate, filters} = joinSlice(data, () => drawJoins(root, data), choices.get);
  const groups = [['Agents', rows.filter(row => !row.oracle)], ['Oracles', rows.filter(row => row.oracle)]]
    .filter(([, members]) => members.length > 0);
  show(root,
    el('div', {class: 'filters'}, filters, el('p', {class: 'muted'}, `Queries: ${count(rows[0].queries)}.`)),
    el('p', {class: 'lead'}, data.notes.find(note => note.startsWith(`Join dataset ${rows[0].slice.dataset}:`))),
    groups.map(([title, members]) => [el('h3', {}, title), joinTable(members)]),
    el('div', {class: 'charts'}, groups.map(([title, members]) =>
      profileChart(`Performance profile: ${title.toLowerCase()}`, members, data.profile_multiples))),
    folded('Geometric mean by template', () => templateTable(byTemplate, rows)));
}
