// The API reference, drawn from the server's own OpenAPI description and timeline schema.
import { callJson } from "./api.js";
import { element } from "./dom.js";

// The descriptions' only markup is `code`.
const prose = (text = "") => text.split("`").map((part, index) => (index % 2 ? element("code", {}, part) : part));

const table = (rows) => element("table", {}, ...rows.map(([name, text]) =>
  element("tr", {}, element("td", {}, name), element("td", {}, ...prose(text)))));

function resolved(document, node) {
  return node.$ref?.startsWith("#/") ? node.$ref.slice(2).split("/").reduce((parent, key) => parent[key], document) : node;
}

function describeParameter({ name, required, description = "", schema = {} }) {
  const choices = schema.enum ? ` One of \`${schema.enum.join("`, `")}\`.` : "";
  const preset = schema.default === undefined ? "" : ` Default \`${schema.default}\`.`;
  return [name, `${required ? "Required. " : ""}${description}${choices}${preset}`];
}

function describeCall(spec, path, method) {
  const call = spec.paths[path][method];
  const parameters = [...(spec.paths[path].parameters ?? []), ...(call.parameters ?? [])];
  return element("details", { className: "card" },
    element("summary", {}, element("b", {}, method.toUpperCase()), element("code", {}, path), call.summary),
    element("p", {}, ...prose(call.description)),
    table(parameters.map((parameter) => describeParameter(resolved(spec, parameter)))),
    table(Object.entries(call.responses).map(([status, reply]) => [status, resolved(spec, reply).description])));
}

function describeFields(node, prefix = "") {
  return Object.entries(node.properties ?? {}).flatMap(([name, field]) => [
    ...(field.description ? [[prefix + name, field.description]] : []),
    ...describeFields(field.items ?? field, `${prefix}${name}.`),
  ]);
}

export async function showReference(parent) {
  const [spec, schema] = await Promise.all([callJson("openapi.json"), callJson("timeline.schema.json")]);
  const calls = Object.entries(spec.paths).flatMap(([path, item]) =>
    Object.keys(item).filter((key) => key !== "parameters").map((method) => ({ path, method, tags: item[method].tags })));
  parent.replaceChildren(
    element("h2", {}, "API reference"),
    element("p", {}, ...prose(`${spec.info.description} Send \`Authorization: Bearer TOKEN\`. The full description is at \`/v1/openapi.json\`.`)),
    ...spec.tags.flatMap(({ name }) => [
      element("h3", {}, name),
      ...calls.filter(({ tags }) => tags.includes(name)).map(({ path, method }) => describeCall(spec, path, method)),
    ]),
    element("h3", {}, "The timeline"),
    element("div", { className: "card" }, table(describeFields(schema))));
}
