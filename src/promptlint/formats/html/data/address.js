// Keeps the view in the URL, as in #context=claude&always=CLAUDE.md&always=Release+process.
// What is read from it is only compared with the report's names.
const readAddress = () => new URLSearchParams(location.hash.slice(1));

// The URL's fragment after some changes. A list repeats its key, and an empty one removes it.
function addressWith(changes) {
  const address = readAddress();
  address.delete("finding");
  for (const [key, values] of Object.entries(changes)) {
    if (Array.isArray(values)) {
      address.delete(key);
      for (const value of values) address.append(key, value);
    } else {
      address.set(key, values);
    }
  }
  return `#${address}`;
}

// The second child with a name is "Name#2".
function nameChildren(parent) {
  const seen = new Map();
  return parent.children.map(({ name }) => {
    seen.set(name, (seen.get(name) ?? 0) + 1);
    return seen.get(name) > 1 ? `${name}#${seen.get(name)}` : name;
  });
}

// A bundle of the last 12 children is "+12".
function writePath(path) {
  return path.slice(1).map((node, depth) => {
    const parent = path[depth];
    return node.isBundle ? `+${node.children.length}` : nameChildren(parent)[parent.children.indexOf(node)];
  });
}

// It goes as far as the names still exist, since a link may be older than the report.
function readPath(root, names) {
  const path = [root];
  for (const name of names) {
    const { children } = path.at(-1);
    const child = children[nameChildren(path.at(-1)).indexOf(name)];
    if (child) path.push(child);
    else if (/^\+[1-9]\d*$/.test(name) && children.length) path.push(bundle(children.slice(-Number(name))));
    else break;
  }
  return path;
}
