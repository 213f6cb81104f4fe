// Squarified treemap layout (Bruls, Huizing and van Wijk, 2000). `sizes` are positive and largest first.
function squarify(sizes, { x, y, width, height }) {
  const boxes = [];
  let left = sizes.reduce((sum, size) => sum + size, 0);
  for (let first = 0; first < sizes.length; ) {
    // Labels run across, so a tile counts as square when it is this much wider than tall.
    const stretch = 1.6;
    const upright = width / stretch >= height;
    const side = upright ? height : width / stretch;
    const scale = ((width / stretch) * height) / left;
    const worst = (sum, smallest) => {
      const thickness = (sum * scale) / side;
      return Math.max((sizes[first] * scale) / thickness ** 2, thickness ** 2 / (smallest * scale));
    };
    let end = first + 1;
    let sum = sizes[first];
    while (end < sizes.length && worst(sum + sizes[end], sizes[end]) <= worst(sum, sizes[end - 1])) sum += sizes[end++];

    const thickness = ((upright ? width : height) * sum) / left;
    let along = upright ? y : x;
    for (const size of sizes.slice(first, end)) {
      const length = ((upright ? height : width) * size) / sum;
      boxes.push(upright ? { x, y: along, width: thickness, height: length } : { x: along, y, width: length, height: thickness });
      along += length;
    }
    if (upright) [x, width] = [x + thickness, width - thickness];
    else [y, height] = [y + thickness, height - thickness];
    left -= sum;
    first = end;
  }
  return boxes;
}
