// The open tab's work lives in the address's fragment, which no server sees, so that a link shares it.

const DEFLATE = 'deflate-raw';
const through = (content, stream) => new Response(new Blob([content]).stream().pipeThrough(stream));

async function pack(texts) {
  const bytes = new Uint8Array(await through(JSON.stringify(texts), new CompressionStream(DEFLATE)).arrayBuffer());
  const base64 = btoa(Array.from(bytes, byte => String.fromCharCode(byte)).join(''));
  return base64.replaceAll('+', '-').replaceAll('/', '_').replaceAll('=', '');
}

async function unpack(packed) {
  const bytes = Uint8Array.from(atob(packed.replaceAll('-', '+').replaceAll('_', '/')), letter => letter.charCodeAt(0));
  return through(bytes, new DecompressionStream(DEFLATE)).json();
}

let writes = 0;

// The fields are plain text. The texts, if any, are those of the editors by name.
export async function writeAddress(fields, texts) {
  const turn = ++writes;
  const fragment = `#${new URLSearchParams({...fields, ...(texts && {texts: await pack(texts)})})}`;
  if (turn !== writes) return;
  history.replaceState(null, '', fragment);
  sessionStorage.setItem('address', fragment);
}

export const addressFields = () => Object.fromEntries(new URLSearchParams(location.hash.slice(1)));

// None after a reload, when the drafts are at least as new as the address.
export async function sharedTexts() {
  const {texts} = addressFields();
  if (!texts || location.hash === sessionStorage.getItem('address')) return {};
  return unpack(texts).catch(() => {
    throw new Error('This link was cut short or changed, so its queries cannot be read.');
  });
}
