// The rewrite leaderboard.

const VERDICTS = ['correct', 'wrong', 'invalid', 'refused', 'timeout', 'unsupported', 'ungraded'];
const MAX_AGENT_COLUMNS = 20;

function intervalBar(row) {
  const {low, high} = row.interval ?? {low: row.mean_total, high: row.mean_total};
  return el('span', {class: 'range', title: 'From 0 to 1'},
    el('i', {style: `left: ${100 * low}%; width: ${100 * (high - low)}%`}),
    el('b', {style: `left: ${100 * row.mean_total}%`}));
}

function verdictBar(row, open) {
  return el('span', {class: 'stack'}, VERDICTS.filter(verdict => row.verdicts[verdict]).map(verdict => el('button', {
    style: `flex: ${row.verdicts[verdict]}; --colour: var(--${verdict})`,
    title: `${count(row.verdicts[verdict])} ${verdict}`,
    onclick: () => open(row, verdict),
  })));
}

function rewriteTable(rows, descriptions) {
  const open = (row, verdict) => goToAttempts('rewrite',
    {agent: row.agent, engine: row.engine, difficulty: unlessAll(row.difficulty), verdict});
  const openCorrect = row => open(row, 'correct');
  const partial = rows.some(row => row.coverage < 1);
  return table([
    {title: 'Rank', value: row => row.rank.place, text: (_, row) => place(row.rank)},
    {title: 'Agent', value: row => row.agent, style: 'prose key', open,
      text: agent => [agent, descriptions.has(agent) && el('small', {}, descriptions.get(agent))]},
    {title: 'Mean total', value: row => row.mean_total, style: 'number key', open,
      text: (total, {interval}) => [score(total), interval && el('small', {}, `${interval.low.toFixed(2)}–${interval.high.toFixed(2)}`)]},
    {title: '95% interval', value: row => row.mean_total, style: 'optional', text: (_, row) => intervalBar(row)},
    {title: 'Correct', value: row => row.share_correct, style: 'number', text: percent, open: openCorrect},
    ...rows.some(row => row.share_proved > 0)
      ? [{title: 'Proved', value: row => row.share_proved, style: 'number optional', text: percent, open: openCorrect,
        hint: 'Proved equivalent on every database, and not just on those tried'}] : [],
    {title: 'Work ratio', value: row => row.work_ratio, style: partial ? 'number optional' : 'number', text: times, open,
      hint: 'The rows that the original visits over those that the rewrite visits'},
    {title: 'Keep better', value: row => row.work_ratio_keep_better, style: 'number optional', text: times, open: openCorrect,
      hint: 'The work ratio if one keeps the better of rewrite and original'},
    {title: 'Slower', value: row => row.share_slower, style: 'number optional', text: percent, open: openCorrect,
      hint: 'Correct, but more work than the original'},
    ...partial
      ? [{title: 'Coverage', value: row => row.coverage, style: 'number', text: percent, open: row => open(row, 'unsupported'),
        hint: 'The share of instances that the means are over'}] : [],
    {title: 'Answered', value: row => row.answered, style: 'number optional', open,
      text: (answered, row) => `${count(answered)} of ${count(row.instances)}`},
    {title: 'Verdicts', value: row => row.share_correct, style: 'optional', text: (_, row) => verdictBar(row, open)},
  ], rows, {csv: ['leaderboard.csv']});
}

function taskTable(scores, standings) {
  const tasks = [...groupBy(scores, row => row.task_id).values()];
  return table([
    {title: 'Task', value: task => task[0].task_id},
    {title: 'Difficulty', value: task => task[0].difficulty, style: 'optional'},
    ...standings.slice(0, MAX_AGENT_COLUMNS).map(({agent, engine}) => ({
      title: agent,
      value: task => task.find(row => row.agent === agent)?.mean_total,
      text: score,
      style: 'number heat',
      heat: total => `--shade: var(--${total < 0.5 ? 'wrong' : 'correct'}); --heat: ${Math.abs(2 * total - 1)}`,
      open: task => goToAttempts('rewrite', {agent, engine, task: task[0].task_id}),
    })),
  ], tasks, {pageRows: 100, csv: ['tasks.csv']});
}

function drawRewrites(root, data) {
  const redraw = () => drawRewrites(root, data);
  const engines = distinct(data.rewrites, row => row.engine);
  const engine = choice('engine', 'Engine', engines, redraw, {initial: engines.at(-1), text: engineName});
  const onEngine = data.rewrites.filter(row => row.engine === engine.value);
  const difficulty = choice('difficulty', 'Difficulty', distinct(onEngine, row => row.difficulty), redraw);
  const rows = onEngine.filter(row => row.difficulty === difficulty.value);
  const scores = data.tasks.filter(row => row.engine === engine.value && [ALL, row.difficulty].includes(difficulty.value));
  const verdicts = VERDICTS.filter(verdict => rows.some(row => row.verdicts[verdict]));
  show(root,
    el('div', {class: 'filters'}, engine.control, difficulty.control,
      el('p', {class: 'muted'}, `Tasks: ${count(rows[0].families)}. `, data.coverage)),
    rewriteTable(rows, new Map(Object.entries(data.agents))),
    rows.some(row => row.coverage < 1) && el('p', {class: 'muted'},
      `Coverage: where ${engineName(engine.value)} cannot run an agent’s answer, its means leave that instance out. Compare such agents on PostgreSQL.`),
    el('div', {class: 'optional'},
      legend(verdicts.map(verdict => [verdict, {stroke: `var(--${verdict})`, 'stroke-width': 8}]))),
    scores.length > 0 && folded('Mean total by task', () => taskTable(scores, rows)),
    rows.length > 1 && agentPair(data, rows, scores));
}
