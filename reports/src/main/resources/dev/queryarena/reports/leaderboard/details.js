// The dialog that shows one attempt, or one timing, in full.

function showDialog(title, ...content) {
  const dialog = document.getElementById('detail');
  show(dialog,
    el('div', {class: 'actions'},
      choices.get('attempt') && el('a', {href: location.href}, 'Link to this attempt'),
      el('button', {onclick: () => dialog.close(), autofocus: true}, 'Close')),
    el('h2', {}, title), content);
  dialog.onclose = () => dialog.open || choices.set({attempt: null});
  dialog.onclick = event => {
    const box = dialog.getBoundingClientRect();
    const outside = event.clientX < box.left || event.clientX > box.right || event.clientY < box.top || event.clientY > box.bottom;
    if (event.target === dialog && outside) dialog.close();
  };
  if (!dialog.open) dialog.showModal();
}

function showRewrite(attempt, row) {
  const {work, findings} = attempt;
  showDialog(`${attempt.agent} on ${attempt.task_id}`,
    el('p', {class: 'muted'}, `${engineName(attempt.engine)} · ${attempt.difficulty} · seed ${row.seed}`),
    el('p', {}, verdictLabel(attempt.verdict), ' ', attempt.message),
    el('p', {}, el('b', {}, `Total ${score(attempt.total)}`),
      `: correctness ${score(attempt.correctness)}, efficiency ${score(attempt.efficiency)}, style ${score(attempt.style)}.`,
      work && ` Rows visited: ${count(work.submission)}, against ${count(work.slow)} for the original and ${count(work.best)} for the best known.`),
    findings?.length > 0 && el('ul', {}, findings.map(finding =>
      el('li', {}, `${finding.message} (${finding.score} −${finding.penalty})`))),
    sideBySide(titled('Original', el('pre', {}, attempt.slow_query)), titled('Rewrite', el('pre', {}, attempt.rewritten_query))),
    latencyDetails(attempt),
    counterexample(attempt, 'The original', 'The rewrite'),
    attempt.transcript != null && transcript(attempt.transcript));
}

// A submission may bring any JSON here; chat messages are laid out, and the rest is shown as it is.
function transcript(turns) {
  const text = value => (typeof value === 'string' ? value : JSON.stringify(value, null, 2));
  const call = use => (use?.function ? `${text(use.function.name)} ${text(use.function.arguments)}` : text(use));
  const draw = turn => {
    if (typeof turn?.role !== 'string') return el('pre', {}, text(turn));
    const parts = [turn.content && text(turn.content), ...[turn.tool_calls ?? []].flat().map(call)];
    return el('details', {open: turn.role === 'assistant' || turn.role === 'tool'},
      el('summary', {}, turn.role), parts.filter(Boolean).map(part => el('pre', {}, part)));
  };
  return titled('Transcript', [turns].flat().map(draw));
}

// Reads "((a join b) join c)" into nodes that know their tables.
function parsePlan(text) {
  const stack = [];
  for (const token of text.match(/[()]|[^\s()]+/g) ?? []) {
    if (token === ')') {
      const inputs = stack.splice(-2);
      stack.push({inputs, tables: inputs.flatMap(input => input.tables).sort()});
    } else if (token !== '(' && token !== 'join') {
      stack.push({inputs: [], tables: [token]});
    }
  }
  return stack[0];
}

const joinsOf = node => [node.tables.join(), ...node.inputs.flatMap(joinsOf)];

function planTree(plan, other) {
  const shared = new Set(joinsOf(other));
  const draw = node => (node.inputs.length === 0
    ? el('li', {}, node.tables[0])
    : el('li', {},
      el('span', {class: shared.has(node.tables.join()) ? 'muted' : 'differs', title: node.tables.join(', ')}, 'join'),
      el('ul', {}, node.inputs.map(draw))));
  return el('ul', {class: 'tree scroll'}, draw(plan));
}

function showJoin(attempt, row) {
  const [plan, optimal] = [attempt.plan, attempt.optimal_plan].map(parsePlan);
  showDialog(`${attempt.agent} on query ${attempt.query_id}`,
    el('p', {class: 'muted'}, `${attempt.dataset} · ${row.mode} · ${attempt.split} split`,
      attempt.empty && ' · the result is empty', attempt.suspect && ' · the cardinalities are suspect'),
    el('p', {}, el('b', {}, `${times(attempt.multiple)} the optimum.`), ' Joins that only one of the plans makes are marked.'),
    sideBySide(
      titled(`Its plan: cost ${rounded(attempt.cost)}`, planTree(plan, optimal)),
      titled(`An optimal plan: cost ${rounded(attempt.optimum)}`, planTree(optimal, plan))));
}

function showTimings(estimates) {
  const facts = ({status, message, forks, unit, cost, conditions}) => Object.entries({
    Status: message ? `${status}: ${message}` : status,
    Forks: forks.length > 0 && `${forks.map(rounded).join(', ')} ${unit}`,
    Cost: cost != null && count(cost),
    Data: conditions.data,
    Engine: conditions.engine,
    Method: conditions.method,
  }).filter(([, value]) => value);
  showDialog(subjectOf(estimates[0]),
    distinct(estimates, row => row.timing.sql).map(sql => sql && el('pre', {}, sql)),
    estimates.map(({timing}) => titled(timing.engine || timing.suite,
      el('dl', {}, facts(timing).map(([name, value]) => [el('dt', {}, name), el('dd', {}, value)])))));
}
