// Two agents side by side, task by task.

// The pair as seen from the first of two standings.
function pairOf(data, first, second) {
  const find = (one, other) => data.pairs.find(pair =>
    pair.engine === one.engine && pair.difficulty === one.difficulty && pair.agent === one.agent && pair.other === other.agent);
  const reversed = pair => pair && {
    difference: -pair.difference,
    interval: pair.interval && {low: -pair.interval.high, high: -pair.interval.low},
    ahead: pair.behind,
    behind: pair.ahead,
    level: pair.level,
  };
  return find(first, second) ?? reversed(find(second, first));
}

function pairVerdict({difference, interval, ahead, behind, level}, first, second) {
  const leader = interval?.low > 0 ? first : interval?.high < 0 ? second : null;
  return el('p', {role: 'status'},
    el('b', {}, leader ? `${leader} is ahead.` : interval ? 'These tasks do not tell the two apart.' : 'There are too few tasks for an interval.'),
    ` The mean total of ${first} less that of ${second} is ${signed(difference)}`, interval && ` (${intervalText(interval)})`,
    `. It scores more on ${counted(ahead, 'task')}, less on ${count(behind)} and the same on ${count(level)}.`);
}

function pairTable(scores, first, second) {
  const total = (task, {agent}) => task.find(row => row.agent === agent)?.mean_total;
  const difference = task => (total(task, first) == null || total(task, second) == null ? null : total(task, first) - total(task, second));
  const tasks = [...groupBy(scores, row => row.task_id).values()];
  const attempts = agent => task => goToAttempts('rewrite', {agent, engine: first.engine, task: task[0].task_id});
  return table([
    {title: 'Task', value: task => task[0].task_id, text: breakable, style: 'prose', open: attempts(null)},
    {title: 'Difficulty', value: task => task[0].difficulty, style: 'optional'},
    ...[first, second].map(standing =>
      ({title: standing.agent, value: task => total(task, standing), text: score, style: 'number', open: attempts(standing.agent)})),
    {title: 'Difference', value: difference, text: value => (value === 0 ? '0' : signed(value)), style: 'number heat',
      heat: value => `--shade: var(--${value < 0 ? 'wrong' : 'correct'}); --heat: ${Math.min(1, 2 * Math.abs(value))}`},
  ], sortedBy(tasks, task => difference(task) && Math.abs(difference(task)), -1), {pageRows: 10, csv: ['tasks.csv', 'agent-pairs.csv']});
}

function agentPair(data, standings, scores) {
  const root = el('div', {id: 'pair'});
  const paired = standings.filter((standing, place) => place === 0 || pairOf(data, standings[0], standing));
  const pick = (name, label, options) => {
    const {value, control} = choice(name, label, options.map(row => row.agent), draw);
    return {control, standing: options.find(row => row.agent === value)};
  };
  function draw() {
    const first = pick('first', 'Agent', paired);
    const second = pick('second', 'Against', paired.filter(row => row !== first.standing));
    show(root,
      el('h3', {}, 'Two agents side by side'),
      el('div', {class: 'filters'}, first.control, second.control,
        paired.length < standings.length && el('p', {class: 'muted'}, `Among the best ${paired.length}.`)),
      pairVerdict(pairOf(data, first.standing, second.standing), first.standing.agent, second.standing.agent),
      scores.length > 0 && pairTable(scores, first.standing, second.standing));
  }
  draw();
  return root;
}
