// Talking to the server.

/** An answer that is not 200. */
export class Refused extends Error {
  constructor(body) {
    super(body.error);
    this.suggestions = body.suggestions ?? [];
  }
}

/** With an array of parameters it asks a batch. Addresses are relative, so that a proxy may add a prefix. */
export async function ask(route, parameters) {
  const response = await fetch(`v1/${route}`, parameters && { method: "POST", body: JSON.stringify(parameters) });
  const body = await response.json();
  if (!response.ok) throw new Refused(body);
  return body;
}
