// @ts-check
// Keeps a page current by fetching it again. The server renders everything.

const INTERVAL_MS = 2000;
const PATIENCE_MS = 20000;

/**
 * Changes only what differs, so that focus, selection, scrolling and typed text stay.
 * @param {Node} old
 * @param {Node} fresh
 * @returns {void}
 */
function patch(old, fresh) {
  if (old.isEqualNode(fresh)) {
    return;
  }
  const parts = Array.from(fresh.childNodes);
  const alike = old.cloneNode(false).isEqualNode(fresh.cloneNode(false));
  if (alike && old.childNodes.length === parts.length) {
    for (const [index, part] of parts.entries()) {
      patch(old.childNodes[index], part);
    }
  } else {
    old.parentNode?.replaceChild(fresh, old);
  }
}

/**
 * @param {Element} main
 * @returns {Promise<boolean>} whether the server gave the page
 */
async function refresh(main) {
  // An address with a password in it cannot be fetched.
  const address = location.origin + location.pathname + location.search;
  const headers = { accept: "text/html" };
  const response = await fetch(address, { headers, signal: AbortSignal.timeout(PATIENCE_MS) });
  const page = new DOMParser().parseFromString(await response.text(), "text/html");
  const fresh = page.querySelector("main");
  if (!fresh || response.status === 429 || response.status >= 500) {
    return false;
  }
  document.title = page.title;
  patch(main, fresh);
  const [account, freshAccount] = [document, page].map((it) => it.querySelector(".account"));
  if (account && freshAccount) {
    patch(account, freshAccount);
  }
  return true;
}

/**
 * An address such as https://name:TOKEN@host/ signs its visitor in, as on a screen with no keyboard.
 * @returns {void}
 */
function signInByAddress() {
  const { username, password } = new URL(document.URL);
  const form = document.querySelector("form#sign-in");
  const field = form?.querySelector("input[name=token]");
  if ((password || username) && form instanceof HTMLFormElement && field instanceof HTMLInputElement) {
    // Without them, so that a token which is refused is not sent again and again.
    form.action = new URL(form.getAttribute("action") ?? "", location.origin + location.pathname).href;
    field.value = password || username;
    form.submit();
  }
}

signInByAddress();
for (;;) {
  await new Promise((resume) => setTimeout(resume, INTERVAL_MS));
  const main = document.querySelector("main[data-live]");
  if (!main) {
    break;
  }
  if (!document.hidden) {
    const reached = await refresh(main).catch(() => false);
    document.getElementById("offline")?.toggleAttribute("hidden", reached);
  }
}

export {};
