import {addressFields, sharedTexts, writeAddress} from './address.js';
import {Editor} from './editor.js';
import {checkView, gradeView, plansView, tablesView} from './views.js';

const $ = id => document.getElementById(id);

/** Browsers limit how often the address may change. */
const TYPING_PAUSE_MS = 300;

/** For each tab: its editors, its engine's menu, its main button, and the panel that the button fills. */
const TABS = {
  rewrite: {texts: ['sql'], engine: 'engine', button: 'submit', panel: 'grade'},
  check: {texts: ['ddl', 'left', 'right'], engine: 'check-engine', button: 'compare', panel: 'comparison'},
};

let tab = 'rewrite';
let task;
let opening = true;
let pause;
/** The tabs whose result is that of their present texts, so that a link should show it too. */
const submitted = new Set();
/** Counts the requests for each panel, so that a late reply never replaces a newer one. */
const turns = {grade: 0, comparison: 0, task: 0};

const slowQuery = new Editor($('slow-query'), {readOnly: true});
const editors = Object.fromEntries(Object.entries(TABS).flatMap(([owner, {texts}]) =>
  texts.map(name => [name, new Editor($(name), {onEdit: () => edited(owner, name)})])));

// Drafts outlast a reload, and a look at another task or tab.
const draftKey = name => (name === 'sql' ? `sql ${task?.task_id} ${task?.seed}` : name);
const draft = name => sessionStorage.getItem(draftKey(name));

function edited(owner, name) {
  submitted.delete(owner);
  clearTimeout(pause);
  pause = setTimeout(remember, TYPING_PAUSE_MS);
  sessionStorage.setItem(draftKey(name), editors[name].text);
}

// Only the open tab enters the address, so that a link gives away nothing from the other.
async function remember() {
  if (opening) return;
  const {texts, engine} = TABS[tab];
  const untouched = tab === 'rewrite' ? editors.sql.text === task?.slow_query : texts.every(name => draft(name) == null);
  await writeAddress({
    tab,
    ...(tab === 'rewrite' && task && {task: task.task_id, variant: task.seed}),
    engine: $(engine).value,
    ...(submitted.has(tab) && {run: 1}),
  }, (submitted.has(tab) || !untouched) && Object.fromEntries(texts.map(name => [name, editors[name].text])));
}

async function call(path, body) {
  const token = sessionStorage.getItem('token');
  const response = await fetch(path, {
    method: body ? 'POST' : 'GET',
    headers: {'Content-Type': 'application/json', ...(token && {Authorization: `Bearer ${token}`})},
    body: body && JSON.stringify(body),
  }).catch(() => {
    throw new Error('The server cannot be reached.');
  });
  const reply = await response.json();
  $('sign-in').hidden = response.status !== 401;
  if (response.ok) return reply;
  if (response.status === 401) throw new Error(token ? 'That token is wrong.' : '');
  throw new Error(Array.isArray(reply.detail)
    ? reply.detail.map(({loc, msg}) => `${loc.at(-1)}: ${msg}`).join('; ')
    : reply.detail);
}

async function reporting(action) {
  let problem = '';
  try {
    await action();
  } catch (error) {
    problem = error.message;
  }
  $('problem').textContent = problem;
  $('problem').hidden = !problem;
}

/** Fills the open tab's panel with what the request leads to, or with why it failed. */
async function fillPanel(button, waiting, request) {
  const {panel, texts} = TABS[tab];
  const turn = ++turns[panel];
  const sent = texts.map(name => editors[name].text);
  const isCurrent = () => turn === turns[panel] && texts.every((name, i) => editors[name].text === sent[i]);
  texts.forEach(name => editors[name].clearError());
  button.disabled = true;
  show($(panel), el('p', {class: 'muted'}, waiting));
  const [nodes] = await Promise.all([request(isCurrent).catch(error => el('p', {class: 'problem'}, error.message)), remember()]);
  button.disabled = false;
  if (turn === turns[panel]) show($(panel), nodes);
}

const instance = () => ({task_id: task?.task_id, seed: task?.seed});

async function grade(isCurrent) {
  submitted.add('rewrite');
  const submissions = [{...instance(), rewritten_query: editors.sql.text}];
  const [result] = (await call('grade', {submissions, engine: $('engine').value})).grades;
  if (isCurrent() && ['invalid', 'refused'].includes(result.verdict)) editors.sql.markQueryError(result.message);
  return gradeView(result);
}

async function plans(isCurrent) {
  submitted.delete('rewrite');
  const engine = $('engine').value;
  const [slow, rewrite] = await Promise.all([slowQuery, editors.sql].map(({text: query}) =>
    call('explain', {...instance(), query, engine}).catch(error => ({problem: error.message}))));
  if (isCurrent() && rewrite.problem) editors.sql.markQueryError(rewrite.problem);
  return plansView(engine, slow, rewrite);
}

async function check(isCurrent) {
  submitted.add('check');
  const {ddl, left, right} = editors;
  const result = await call('check', {ddl: ddl.text, left: left.text, right: right.text, engine: $('check-engine').value});
  // An error starts with the request's field at fault and, for the schema, with the line.
  const [, field, line, cause] = (result.verdict === 'error' && /^(ddl|left|right):(?:(\d+):)? (.*)/s.exec(result.message)) || [];
  if (!field) return checkView(result);
  if (isCurrent() && line) ddl.markError(Number(line), cause);
  else if (isCurrent()) editors[field].markQueryError(cause);
  return checkView({...result, message: `${$(field).dataset.label}: ${line ? `line ${line}: ` : ''}${cause}`});
}

async function loadTask() {
  const turn = ++turns.task;
  const path = `tasks/${encodeURIComponent($('task').value)}`;
  const seed = `?seed=${encodeURIComponent($('seed').value || 0)}`;
  const [next, {tables}] = await Promise.all([call(path + seed), call(`${path}/tables${seed}`)]);
  if (turn !== turns.task) return;
  task = next;
  $('description').textContent = task.task_description;
  show($('hints'), task.hints.map(hint => el('li', {}, hint)));
  $('hints-box').hidden = !task.hints.length;
  show($('tables'), tablesView(task, tables));
  slowQuery.open(task.slow_query);
  editors.sql.open(draft('sql') ?? task.slow_query);
  submitted.delete('rewrite');
  turns.grade++;
  show($('grade'));
  await remember();
}

function openTab(chosen) {
  tab = chosen;
  for (const name of Object.keys(TABS)) {
    $(`${name}-tab`).setAttribute('aria-selected', name === tab);
    $(name).hidden = name !== tab;
  }
  [slowQuery, ...Object.values(editors)].forEach(editor => editor.redraw());
}

/** Whether the menu has the option. */
function choose(menu, value) {
  const offered = [...$(menu).options].some(option => option.value === value);
  if (offered) $(menu).value = value;
  return offered;
}

async function openAddress() {
  const fields = addressFields();
  opening = true;
  try {
    openTab(Object.hasOwn(TABS, fields.tab) ? fields.tab : 'rewrite');
    choose(TABS[tab].engine, fields.engine);
    const known = !fields.task || choose('task', fields.task);
    $('seed').value = fields.variant ?? $('seed').value;
    for (const name of TABS.check.texts) editors[name].open(draft(name) ?? editors[name].text);
    show($(TABS[tab].panel));
    await loadTask();
    if (!known) throw new Error(`This link is for the task ${fields.task}, which this server does not have.`);
    const texts = await sharedTexts();
    for (const name of TABS[tab].texts) editors[name].text = String(texts[name] ?? editors[name].text);
  } finally {
    opening = false;
  }
  if (fields.run) $(TABS[tab].button).click();
  else await remember();
}

async function start() {
  const [{engines}, {tasks}] = await Promise.all([call('metadata'), call('tasks')]);
  for (const {engine} of Object.values(TABS)) show($(engine), engines.map(name => new Option(engineName(name), name)));
  choose('check-engine', 'postgres');
  const groups = ['easy', 'medium', 'hard'].map(label => el('optgroup', {label},
    tasks.filter(each => each.difficulty === label).map(each => new Option(`${each.name} (${each.id})`, each.id))));
  show($('task'), groups.filter(group => group.children.length));
  await openAddress();
}

function onSubmit(form, action) {
  $(form).addEventListener('submit', event => {
    event.preventDefault();
    action();
  });
  $(form).addEventListener('keydown', event => {
    if (event.key === 'Enter' && (event.ctrlKey || event.metaKey)) $(form).querySelector('.primary').click();
  });
}

onSubmit('sign-in', () => {
  sessionStorage.setItem('token', $('token').value.trim());
  reporting(start);
});
onSubmit('rewrite-form', () => fillPanel($('submit'), 'Grading…', grade));
onSubmit('check-form', () => fillPanel($('compare'), 'Searching…', check));
$('explain').addEventListener('click', () => fillPanel($('explain'), 'Planning…', plans));
$('restore').addEventListener('click', () => {
  editors.sql.text = slowQuery.text;
});
for (const id of ['task', 'seed']) $(id).addEventListener('change', () => reporting(loadTask));
for (const [name, {engine}] of Object.entries(TABS)) {
  $(engine).addEventListener('change', remember);
  $(`${name}-tab`).addEventListener('click', () => {
    openTab(name);
    remember();
  });
}
addEventListener('hashchange', () => reporting(openAddress));

reporting(start);
