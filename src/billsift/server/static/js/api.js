export class ApiError extends Error {
  /** `status` is 0 where the server did not answer. */
  constructor(status, { detail, choices = [] }) {
    super(detail);
    Object.assign(this, { status, choices });
  }
}

async function request(path, options) {
  let response;
  try {
    response = await fetch(`/api/${path}`, options);
  } catch {
    throw new ApiError(0, { detail: "The server is not answering." });
  }
  const body = await response.json().catch(() => ({ detail: `The server answered ${response.status}.` }));
  if (!response.ok) throw new ApiError(response.status, body);
  return body;
}

export function get(path, parameters = {}) {
  const pairs = Object.entries(parameters).flatMap(([name, value]) => [value].flat().map((one) => [name, one]));
  const query = String(new URLSearchParams(pairs.filter(([, value]) => value !== "")));
  return request(query ? `${path}?${query}` : path);
}

export function post(path, body = {}) {
  const headers = { "Content-Type": "application/json" };
  return request(path, { method: "POST", headers, body: JSON.stringify({ by: reviewer.name || null, ...body }) });
}

export function upload(file, inFolder = false) {
  const body = new FormData();
  body.append("file", file);
  return request(inFolder ? "documents?in_folder=true" : "documents", { method: "POST", body });
}

export function pageImage(file, number, size = 1600) {
  return `/api/files/${file}/pages/${number}?size=${size}`;
}

/** The name that this browser's changes carry in the history. */
export const reviewer = {
  get name() {
    return localStorage.getItem("reviewer") ?? "";
  },
  set name(name) {
    localStorage.setItem("reviewer", name);
  },
};
