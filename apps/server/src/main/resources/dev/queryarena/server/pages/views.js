// Turns the server's replies into elements. Text is only ever added as text.

export function element(tag, properties, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children.filter(child => child));
  return node;
}

const heading = text => element('h2', {}, text);
const capitalised = text => text[0].toUpperCase() + text.slice(1);

function verdictBox(verdict, message, aside) {
  return element('div', {className: `verdict ${verdict}`},
    aside && element('span', {className: 'total'}, aside),
    element('strong', {}, capitalised(verdict.replaceAll('_', ' '))),
    element('p', {}, capitalised(message)));
}

function bar(label, share, figure) {
  const filled = element('div');
  filled.style.width = `${100 * share}%`;
  return element('div', {className: 'bar'},
    element('span', {}, label), element('div', {className: 'track'}, filled), element('span', {}, figure));
}

function table({columns, rows, row_count: count}, title) {
  const cell = value => element('td', {className: value === null ? 'null' : ''}, value ?? 'NULL');
  const shown = rows.length < count ? `, the first ${rows.length} shown` : '';
  return element('figure', {},
    element('figcaption', {},
      columns.length ? `${title}: ${count} ${count === 1 ? 'row' : 'rows'}${shown}` : `${title}: fails`),
    element('table', {},
      element('tr', {}, ...columns.map(name => element('th', {}, name))),
      ...rows.map(row => element('tr', {}, ...row.map(cell)))));
}

function counterexample({difference, counterexample: inserts}, original, other) {
  if (!difference) return [];
  const {database, expected, actual, missing, unexpected} = difference;
  const group = (name, tables) => element('div', {className: `tables ${name}`}, ...tables);
  // With results of a row or none, the rows that differ are plain to see.
  const differing = expected.row_count + actual.row_count > 2
    ? [[missing, `Missing from ${other.toLowerCase()}`], [unexpected, `Only in ${other.toLowerCase()}`]]
    : [];
  return [
    heading('Counterexample'),
    database.length
      ? group('database', database.map(rows => table(rows, rows.title)))
      : element('p', {}, 'Every table is empty.'),
    heading('Results on it'),
    group('results', [[expected, original], [actual, other], ...differing.filter(([rows]) => rows.row_count)]
      .map(([rows, title]) => table(rows, title))),
    inserts && element('details', {}, element('summary', {}, 'As INSERT statements'), element('pre', {}, inserts)),
  ];
}

function reasons(grade, score) {
  if (grade.task_ungradable) return ['The task cannot be graded here.'];
  if (score === 'correctness') {
    if (grade.verdict === 'correct') return ['No database tried tells it from the slow query.'];
    return [grade.correctness ? 'Partial credit for a near miss.' : 'It does not return the right result.'];
  }
  if (grade.verdict !== 'correct') return ['Paid only for a correct query.'];
  const findings = grade.findings.filter(finding => finding.score === score).map(finding => finding.message);
  if (score === 'style') return findings.length ? findings : ['It breaks no style rule.'];
  const share = Math.round(100 * grade.work.submission / Math.max(grade.work.slow, 1));
  return [`It does ${share}% of the slow query's work.`, ...findings];
}

function work({submission, slow, best}) {
  const most = Math.max(submission, slow, best, 1);
  const rows = [['Slow query', slow], ['Your rewrite', submission], ['Best known', best]];
  return element('div', {className: 'work'}, heading('Rows visited'),
    ...rows.map(([label, count]) => bar(label, count / most, count.toLocaleString('en'))));
}

export function gradeView(grade) {
  return [
    verdictBox(grade.verdict, grade.message, `total ${grade.total.toFixed(2)}`),
    ...['correctness', 'efficiency', 'style'].map(score => element('div', {className: `score ${score}`},
      bar(capitalised(score), grade[score], grade[score].toFixed(2)),
      element('ul', {className: 'reasons'}, ...reasons(grade, score).map(text => element('li', {}, text))))),
    grade.work && work(grade.work),
    ...counterexample(grade, 'The slow query', 'Your rewrite'),
  ];
}

export function checkView(check) {
  return [
    verdictBox(check.verdict, check.message),
    ...counterexample(check, 'The original', 'The other query'),
  ];
}

export function planView({engine, plan}) {
  return [heading(`Plan on ${engine}`), element('pre', {className: 'plan'}, plan)];
}
