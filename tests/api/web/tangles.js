// Seeded forests, deep and bushy, that the layout tangles. Each is [nodes, share of edges cut, how far back a parent lies].
async (module) => {
  const { layOut } = await import(module);
  const random = d3.randomLcg(0.3);
  const side = (a, b, c) => Math.sign((b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x));
  const meet = (e, f) => [[e, f], [f, e]].every(([g, h]) => side(g.from, g.to, h.from) * side(g.from, g.to, h.to) < 0);
  return [[2, 0, 1], [9, 0.5, 9], [40, 0, 2], [60, 0.2, 60], [90, 0.02, 8], [110, 0, 110], [3000, 0.01, 40]].map(([size, cut, reach]) => {
    const nodes = d3.range(size).map(() => ({ tier: 0, width: 40 + 30 * random(), data: {} }));
    const earlier = (i) => nodes[i - Math.floor(random() * Math.min(reach, i + 1))];
    const edges = nodes.slice(1).map((to, i) => ({ from: earlier(i), to, data: {} })).filter(() => random() >= cut);
    layOut({ nodes, edges, tiers: [""] }, 1040, 570);
    const covers = (a, b) => a !== b && Math.abs(a.y - b.y) < 22 && 2 * Math.abs(a.x - b.x) < a.width + b.width;
    const covered = size < 200 && nodes.some((a) => nodes.some((b) => covers(a, b)));
    return { size, covered, crossed: edges.some((e) => edges.some((f) => meet(e, f))), lost: !nodes.every(({ x, y }) => x > 0 && y > 0) };
  }).filter(({ covered, crossed, lost }) => covered || crossed || lost);
}
