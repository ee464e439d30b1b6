// Turns the server's replies into elements.

const capitalised = text => text[0].toUpperCase() + text.slice(1);
const list = items => el('ul', {class: 'reasons'}, items.map(text => el('li', {}, text)));

function verdictBox(verdict, message, aside) {
  return el('div', {class: `verdict ${verdict}`},
    aside && el('span', {class: 'total'}, aside),
    el('strong', {}, capitalised(verdict.replaceAll('_', ' '))),
    el('p', {}, capitalised(message)));
}

function bar(label, share, figure) {
  return el('div', {class: 'bar'},
    el('span', {}, label), el('div', {class: 'track'}, el('div', {style: `width: ${100 * share}%`})), el('span', {}, figure));
}

const shareNote = () => el('p', {class: 'muted share'}, 'This page’s address holds your work, and leads to this result. Copy it to share both.');

function reasons(grade, score) {
  if (grade.task_ungradable) return ['The task cannot be graded here.'];
  if (score === 'correctness') {
    if (grade.proved) return ['No database that the schema allows can tell it from the slow query.'];
    if (grade.verdict === 'correct') return ['No database tried tells it from the slow query.'];
    return [grade.correctness ? 'Partial credit for a near miss.' : 'It does not return the right result.'];
  }
  if (grade.verdict !== 'correct') return ['Paid only for a correct query.'];
  const findings = grade.findings.filter(finding => finding.score === score).map(finding => finding.message);
  if (score === 'style') return findings.length ? findings : ['It breaks no style rule.'];
  const share = Math.round(100 * grade.work.submission / Math.max(grade.work.slow, 1));
  return [`It does ${share}% of the slow query's work.`, ...findings];
}

function scores(grade) {
  return titled('Scores', ['correctness', 'efficiency', 'style'].map(score => el('div', {class: `score ${score}`},
    bar(capitalised(score), grade[score], grade[score].toFixed(2)), list(reasons(grade, score)))));
}

function work({submission, slow, best}) {
  const most = Math.max(submission, slow, best, 1);
  const rows = [['Slow query', slow], ['Your rewrite', submission], ['Best known', best]];
  return el('div', {class: 'work'}, titled('Rows visited', rows.map(([label, visited]) => bar(label, visited / most, count(visited)))));
}

export function gradeView(grade) {
  return [
    verdictBox(grade.verdict, grade.message, `total ${grade.total.toFixed(2)}`),
    counterexample(grade, 'The slow query', 'Your rewrite'),
    ['correct', 'wrong'].includes(grade.verdict) && [sideBySide(scores(grade), grade.work ? work(grade.work) : el('div', {})), shareNote()],
  ];
}

export function checkView(check) {
  const doubtful = check.undecided || check.always_empty;
  return [
    verdictBox(check.proved ? 'proved' : doubtful ? 'undecided' : check.verdict, check.message),
    counterexample(check, 'The original', 'The other query'),
    check.caveats.length > 0 && el('details', {class: 'caveats', open: check.caveats.length <= 3},
      el('summary', {}, `${counted(check.caveats.length, 'part')} of the schema not honoured`),
      list(check.caveats.map(caveat => caveat.replace(/^ddl:/, 'Line ')))),
    check.verdict !== 'error' && shareNote(),
  ];
}

// Each plan is {plan} or {problem}.
export function plansView(engine, slow, rewrite) {
  const side = (title, {plan, problem}) => titled(`${title} on ${engineName(engine)}`,
    problem ? el('p', {class: 'problem'}, capitalised(problem)) : el('pre', {class: 'plan', tabindex: 0}, plan));
  return sideBySide(side('The slow query’s plan', slow), side('Your rewrite’s plan', rewrite));
}

function taskTable({name, columns, rules, rows}) {
  return el('div', {},
    el('figure', {class: 'rows'},
      el('figcaption', {}, el('b', {}, name)),
      el('table', {},
        el('thead', {}, el('tr', {}, columns.map(column =>
          el('th', {}, column.name, [column.type, ...column.rules].map(text => el('small', {}, text)))))),
        el('tbody', {}, rows.map(row => el('tr', {}, row.map(valueCell)))))),
    list(rules));
}

export function tablesView(task, tables) {
  const sampled = tables.filter(table => table.rows.length > 0);
  const others = tables.filter(table => table.rows.length === 0);
  const group = members => el('div', {class: 'tables'}, members.map(taskTable));
  return [
    el('h2', {}, 'Tables ', sampled.length > 0 && el('span', {class: 'muted'}, 'with a few of their rows')),
    group(sampled.length > 0 ? sampled : others),
    sampled.length > 0 && others.length > 0 && el('details', {}, el('summary', {}, counted(others.length, 'other table')), group(others)),
    el('details', {}, el('summary', {}, 'As SQL'), el('pre', {}, `${task.schema_ddl.trim()}\n\n${task.sample_data}`)),
  ];
}
