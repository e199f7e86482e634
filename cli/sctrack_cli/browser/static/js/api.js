// Requests to the server. A refusal becomes an Error with the server's one line.

export async function request(path, query, options) {
  let response;
  try {
    response = await fetch(`api/${path}?${new URLSearchParams(query)}`, options);
  } catch (error) {
    throw error.name === "AbortError" ? error : new Error("The server does not answer. Is `sctrack browse` running?");
  }
  if (response.ok) return response;
  const isJson = response.headers.get("content-type") === "application/json";
  throw new Error(isJson ? ((await response.json()).error ?? "The request was not valid.") : await response.text());
}

export async function get(path, query) {
  return (await request(path, query)).json();
}

export async function post(path, body, signal) {
  const headers = { "content-type": "application/json" };
  return (await request(path, {}, { method: "POST", headers, body: JSON.stringify(body), signal })).json();
}

// Remembers the latest answers of an async function, by its key. Failures are not remembered.
export function remembering(size, keyOf, load) {
  const kept = new Map();
  return (...args) => {
    const key = JSON.stringify(keyOf(...args));
    const answer = kept.get(key) ?? load(...args);
    answer.catch(() => kept.delete(key));
    kept.delete(key);
    kept.set(key, answer);
    if (kept.size > size) kept.delete(kept.keys().next().value);
    return answer;
  };
}
