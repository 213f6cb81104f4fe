// The report's data. A path is the nodes from a map's root down to one of them.
const data = JSON.parse(byId("data").textContent);
const nodes = [];
for (const { children = [], findings = [], covered_by = [], ...fields } of data.nodes) {
  const node = { name: "", tokens: 0, colour: "", change: 0, ...fields };
  node.children = children.map((number) => nodes[number]); // children come before their parents
  node.findings = findings.map((number) => data.findings[number]);
  node.links = [...new Set([...findings, ...covered_by])];
  node.worst = worst([...node.findings.map((finding) => finding.severity), ...node.children.map((child) => child.worst)]);
  nodes.push(node);
}

function worst(severities) {
  return ["error", "warning"].find((severity) => severities.includes(severity));
}

function isMovable(path) {
  return path.some((node) => node.step?.verdict === "move");
}

// One node for the children that are too small for tiles of their own.
function bundle(children) {
  return {
    name: `${figure(children.length)} more`,
    tokens: children.reduce((sum, child) => sum + child.tokens, 0),
    colour: children[0].colour,
    children,
    isBundle: true,
    findings: [],
    links: [],
    change: 0,
    partial: children.some((child) => child.partial),
    worst: worst(children.map((child) => child.worst)),
  };
}
