// The query editor.

import { byId, download, element, onlyLatest, request, tell } from "./common.js";

const MOST_SHOWN = 1000;
const OBO_TERM = /^http:\/\/purl\.obolibrary\.org\/obo\/([A-Za-z]+)_(\d+)$/;
const SNOMED_TERM = /^https:\/\/w3id\.org\/hacid\/mdx\/data\/(\d+)$/;
const ICD_TERM = /^http:\/\/purl\.bioontology\.org\/ontology\/ICD10CM\/([A-Z0-9.-]+)$/;

const form = byId("editor");
const nextRequest = onlyLatest();
const editor = CodeMirror.fromTextArea(form.elements.query, {
  mode: "sparql",
  lineNumbers: true,
  matchBrackets: true,
  screenReaderLabel: "Query",
  // Tab moves on, as it does everywhere else on the page.
  extraKeys: { Tab: false, "Shift-Tab": false, "Ctrl-Enter": run, "Cmd-Enter": run },
});

/** The query, and a value for each parameter that it still has a slot for. */
function fields() {
  const query = editor.getValue();
  const found = new URLSearchParams({ query });
  for (const input of form.querySelectorAll("[data-parameter]")) {
    const name = input.dataset.parameter;
    if (!query.includes(`VALUES ?${name} { UNDEF }`)) continue;
    if (input.value.trim()) found.set(`$${name}`, input.value.trim());
    else if ("needed" in input.dataset) throw new Error(`Give ?${name} a value.`);
  }
  return found;
}

async function run() {
  const signal = nextRequest();
  setRunning(true, "Running…");
  try {
    const headers = { Accept: "application/sparql-results+json, text/turtle" };
    const reply = await request("/sparql", { method: "POST", body: fields(), headers, signal });
    const isGraph = reply.headers.get("Content-Type").startsWith("text/turtle");
    const text = await reply.text();
    setRunning(false, isGraph ? showGraph(text) : showResults(JSON.parse(text)));
    tell(byId("warning"), decodeURIComponent(reply.headers.get("Cdx-Warning") ?? ""));
    byId("answer").hidden = byId("download").hidden = false;
    byId("download").onclick = () => download(new Blob([text]), isGraph ? "answer.ttl" : "answer.json");
  } catch (error) {
    if (signal.aborted) return;
    setRunning(false, "");
    tell(byId("failure"), error.message);
  }
}

function setRunning(isRunning, status) {
  byId("stop").hidden = !isRunning;
  byId("status").textContent = status;
  for (const id of ["answer", "download", "failure", "warning"]) byId(id).hidden = true;
}

function showGraph(turtle) {
  const lines = turtle.split("\n");
  byId("answer").replaceChildren(element("pre", "", lines.slice(0, MOST_SHOWN).join("\n")));
  return lines.length > MOST_SHOWN ? `A graph; its first ${MOST_SHOWN} lines are shown.` : "A graph.";
}

function showResults({ head, results, boolean }) {
  if (!results) {
    byId("answer").replaceChildren(element("pre", "", String(boolean)));
    return boolean ? "Yes." : "No.";
  }
  const row = (tag, cells) => element("tr", "", ...cells.map((cell) => element(tag, "", cell)));
  const shown = results.bindings.slice(0, MOST_SHOWN);
  const rows = shown.map((bound) => row("td", head.vars.map((name) => term(bound[name]))));
  const header = element("thead", "", row("th", head.vars));
  byId("answer").replaceChildren(element("table", "", header, element("tbody", "", ...rows)));
  const total = results.bindings.length;
  const counted = `${total.toLocaleString("en")} ${total === 1 ? "row" : "rows"}`;
  return total > MOST_SHOWN ? `${counted}; the first ${MOST_SHOWN} are shown.` : `${counted}.`;
}

/** Only a concept becomes a link, and only to its page here. */
function term(bound) {
  if (!bound?.type) return "";
  if (bound.type === "triple") return JSON.stringify(bound.value);
  if (bound.type === "bnode") return `_:${bound.value}`;
  const id = bound.type === "uri" && conceptId(bound.value);
  if (!id) return bound.value;
  const link = element("a", "whole", id);
  link.href = `/concept/${id}`;
  return link;
}

function conceptId(iri) {
  if (OBO_TERM.test(iri)) return iri.replace(OBO_TERM, "$1:$2");
  if (SNOMED_TERM.test(iri)) return iri.replace(SNOMED_TERM, "SCTID:$1");
  return ICD_TERM.test(iri) && iri.replace(ICD_TERM, "ICD10CM:$1");
}

form.onsubmit = (event) => {
  event.preventDefault();
  run();
};
byId("stop").onclick = () => {
  nextRequest();
  setRunning(false, "Stopped.");
  byId("run").focus();
};
