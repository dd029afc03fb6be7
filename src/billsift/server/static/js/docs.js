// Shows the OpenAPI description as a page.
import { fill, h } from "./dom.js";

/** Text in which `backticks` mark code. */
function prose(text = "") {
  return text.split("`").map((part, index) => (index % 2 ? h("code", {}, part) : part));
}

function type(schema = {}) {
  const name = schema.$ref?.split("/").at(-1);
  if (name) return h("a", { href: `#${name}` }, name);
  if (schema.anyOf) return schema.anyOf.map((option, index) => [index > 0 && " or ", type(option)]);
  if (schema.enum) return schema.enum.join(" | ");
  if (schema.type === "array") return schema.items ? ["list of ", type(schema.items)] : "list";
  return schema.format ?? schema.type ?? "";
}

function table(title, rows) {
  const row = ([name, kind, text]) =>
    h("tr", {}, h("td", {}, h("code", {}, name)), h("td.muted", {}, kind), h("td", {}, prose(text)));
  return rows.length > 0 && [h("h3", {}, title), h("table", {}, rows.map(row))];
}

function properties({ properties = {}, required = [] }) {
  return Object.entries(properties).map(([name, schema]) => [
    name,
    [type(schema), required.includes(name) && ", required"],
    schema.description,
  ]);
}

function operation(path, method, { summary, description, parameters = [], requestBody, responses }, schemas) {
  const [[media, { schema }] = [null, {}]] = Object.entries(requestBody?.content ?? {});
  const body = schema?.$ref ? schemas[schema.$ref.split("/").at(-1)] : schema;
  const answer = ([code, response]) => [
    code,
    type(Object.values(response.content ?? {})[0]?.schema),
    response.description,
  ];
  return h(
    "details",
    {},
    h(
      "summary",
      {},
      h(`span.badge.${method === "get" ? "ok" : "held"}`, {}, method.toUpperCase()),
      h("code", {}, path),
      h("span.muted", {}, summary[0] + summary.slice(1).toLowerCase()),
    ),
    description && h("p", {}, prose(description)),
    table(
      "Parameters",
      parameters.map((parameter) => [parameter.name, type(parameter.schema), parameter.description]),
    ),
    body && table(`Body (${media})`, properties(body)),
    table("Responses", Object.entries(responses).map(answer)),
  );
}

const { info, paths, components } = await (await fetch("/openapi.json")).json();
const groups = {};
for (const [path, methods] of Object.entries(paths)) {
  for (const [method, details] of Object.entries(methods)) {
    (groups[details.tags[0]] ??= []).push(operation(path, method, details, components.schemas));
  }
}
fill(
  document.getElementById("view"),
  h("h1", {}, `${info.title} ${info.version}`),
  h("p", {}, prose(info.description)),
  h("p", {}, h("a", { href: "/openapi.json" }, "openapi.json"), " · ", h("a", { href: "/" }, "Review page")),
  Object.entries(groups).map(([tag, operations]) => [h("h2", {}, tag), operations]),
  h("h2", {}, "Schemas"),
  Object.entries(components.schemas).map(([name, schema]) =>
    h("section", { id: name }, table(name, properties(schema))),
  ),
);
