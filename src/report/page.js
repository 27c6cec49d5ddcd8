// Draws the report from the JSON that page.cc writes. Names enter the page only as text nodes.
"use strict";

const data = JSON.parse(document.getElementById("data").textContent);
const classes = data.classes;
const images = new Map(data.images.map(([item, name, label, picture]) => [item, { name, label, picture }]));
const cells = data.cells.map(([row, col, count, ...items]) => ({ row, col, count, items }));

function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element[name] = value;
    else element.setAttribute(name, value);
  }
  for (const child of children.flat()) if (child || child === 0) element.append(child);
  return element;
}
const html = (tag, attributes, ...children) => fill(document.createElement(tag), attributes, children);
const svg = (tag, attributes, ...children) =>
  fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

const percent = (share, digits = 1) => (Number.isFinite(share) ? `${(100 * share).toFixed(digits)}%` : "–");
const points = (share) => `${share < 0 ? "−" : "+"}${Math.abs(100 * share).toFixed(1)}`;
const count = (number) => number.toLocaleString("en");
const total = (numbers) => numbers.reduce((sum, number) => sum + number, 0);
const shorten = (text, length) => (text.length > length ? `${text.slice(0, length - 1)}…` : text);
const note = (...text) => html("p", { class: "faint" }, ...text);
const jpeg = (picture, attributes) =>
  picture && html("img", { src: `data:image/jpeg;base64,${picture}`, ...attributes });
const bar = (text, share) =>
  html("span", {}, text, html("span", { class: "bar" }, html("i", { style: `width:${100 * share || 0}%` })));

function table(heads, rows) {
  const line = (tag, row) => html("tr", {}, row.map((cell) => html(tag, {}, cell)));
  return html("div", { class: "scroll" }, html("table", {}, line("th", heads), rows.map((row) => line("td", row))));
}

function thumbnail(item, ...caption) {
  const image = images.get(item);
  return image && html("figure", {}, jpeg(image.picture, { alt: image.name }), html("figcaption", {}, ...caption, image.name));
}

function section(id, name, title, ...children) {
  document.querySelector("nav").append(html("a", { href: `#${id}` }, name));
  document.querySelector("main").append(html("section", { id }, html("h2", {}, title), ...children));
}

const tallies = classes.map((name) => ({ name, right: 0, tested: 0, predicted: 0 }));
for (const { row, col, count } of cells) {
  tallies[row].tested += count;
  tallies[col].predicted += count;
  if (row === col) tallies[row].right = count;
}
const tested = total(tallies.map((tally) => tally.tested));
const right = total(tallies.map((tally) => tally.right));

function headline() {
  const [value, low, high] = data.estimate;
  const fact = (figure, name) => html("div", {}, html("b", {}, figure), html("span", { class: "faint" }, name));
  section("summary", "Summary", data.title,
    value === null
      ? note("There is no estimate of accuracy, as no class has two distinct images or groups.")
      : [html("p", { class: "headline" }, percent(value), html("span", {}, `95% interval: ${percent(low)} to ${percent(high)}`)),
         note(`Balanced accuracy, the mean of the classes’ recalls, on ${data.basis}.`,
           data.candidates && ` The details below are those of the best candidate, ${data.candidates[data.best].name}; being picked as the best flatters it a little.`)],
    html("div", { class: "facts" },
      fact(count(classes.length), "classes"), fact(percent(right / tested), "of all answers right"),
      fact(count(tested - right), "mistakes"), fact(count(data.suspect_count), "likely wrong labels"),
      fact(count(data.duplicate_count), "sets of duplicates"),
      fact(`${total(Object.values(data.stages)).toFixed(1)} s`, "to run")));
}

function candidates() {
  const rows = data.candidates.map(({ name, accuracy, deviation, difference, margin, milliseconds }, i) => [
    i === data.best ? html("b", {}, name) : name,
    bar(percent(accuracy) + (deviation === null ? "" : ` ± ${(100 * deviation).toFixed(1)}`), accuracy),
    i > 0 && points(difference),
    i > 0 && margin !== null && `${points(difference - margin)} to ${points(difference + margin)}`,
    milliseconds.toFixed(1),
  ]);
  section("candidates", "Candidates", "Candidates",
    note("Differences are in points from the first candidate, on the same splits. An interval that includes 0 shows no difference."),
    table(["Candidate", "Balanced accuracy", "Difference", "95% interval", "ms per image"], rows));
}

function matrix(open) {
  const size = Math.min(84, 560 / classes.length);
  const isLabelled = size >= 12;
  const margin = isLabelled ? 26 + 7 * Math.min(18, Math.max(...classes.map((name) => name.length))) : 22;
  const side = size * classes.length;
  const label = (name, attributes) =>
    svg("text", { "dominant-baseline": "central", ...attributes }, shorten(name, 18), svg("title", {}, name));
  for (const cell of cells) {
    const { row, col, count } = cell;
    const opacity = Math.max(Math.sqrt(count / tallies[row].tested), isLabelled ? 0.14 : 0.5);
    cell.element = svg("g", { class: "cell", transform: `translate(${col * size} ${row * size})`, onclick: () => open(cell) },
      svg("rect", { width: size, height: size, fill: row === col ? "#0072b2" : "#d55e00", "fill-opacity": opacity }),
      size >= 22 && svg("text", { x: size / 2, y: size / 2, class: opacity > 0.7 ? "light" : "", "text-anchor": "middle", "dominant-baseline": "central" }, count),
      svg("title", {}, `${classes[row]} → ${classes[col]}: ${count}`));
  }
  const whole = margin + side + 2;
  return svg("svg", { class: "matrix", width: whole, viewBox: `${-margin} ${-margin} ${whole} ${whole}`, role: "img", "aria-label": "Confusion matrix" },
    svg("rect", { class: "grid", width: side, height: side }),
    svg("text", { x: side / 2, y: 12 - margin, "text-anchor": "middle", "font-weight": 600 }, "Predicted"),
    svg("text", { transform: `translate(${12 - margin} ${side / 2}) rotate(-90)`, "text-anchor": "middle", "font-weight": 600 }, "Label"),
    isLabelled && classes.flatMap((name, i) => [
      label(name, { x: -6, y: (i + 0.5) * size, "text-anchor": "end" }),
      label(name, { transform: `translate(${(i + 0.5) * size} -6) rotate(-90)` }),
    ]),
    cells.map((cell) => cell.element));
}

function confusion() {
  const shown = html("div", { id: "cell", "aria-live": "polite" });
  function open(cell) {
    document.querySelector(".chosen")?.classList.remove("chosen");
    cell.element.classList.add("chosen");
    const { row, col, count, items } = cell;
    const figures = items.map((item) => thumbnail(item)).filter(Boolean);
    shown.replaceChildren(
      html("h3", {}, `${classes[row]}, ${row === col ? "recognised" : `taken for ${classes[col]}`}: ${count} of ${tallies[row].tested}`),
      note(figures.length === 0 ? "There was no room in this file for these images." : figures.length < count && "The most confident are shown, each image once."),
      html("div", { class: "gallery scroll" }, figures));
  }
  const worst = cells.filter(({ row, col }) => row !== col).sort((a, b) => b.count - a.count);
  const buttons = worst.slice(0, 6).map((cell) =>
    html("button", { onclick: () => open(cell) }, `${classes[cell.row]} → ${classes[cell.col]} · ${cell.count}`));
  section("confusion", "Confusion", "What is taken for what", note("Choose a cell to see its images. Colour shows its share of the row."),
    html("div", { class: "columns" }, matrix(open), html("div", {}, buttons, shown)));
  open(worst[0] ?? cells[0]);
}

function perClass() {
  const recall = ({ right, tested }) => (tested ? right / tested : Infinity);
  const rate = (share) => (Number.isFinite(share) ? bar(percent(share), share) : "–");
  const rows = [...tallies].sort((a, b) => recall(a) - recall(b) || 0)
    .map((tally) => [tally.name, count(tally.tested), rate(recall(tally)), rate(tally.right / tally.predicted)]);
  section("classes", "Classes", "Each class, the weakest first",
    note("Recall is the share of a class’s images that are found. Precision is the share of its predictions that are right."),
    table(["Class", "Tested", "Recall", "Precision"], rows));
}

const verdictText = ({ label, predicted, confidence }) =>
  html("div", {}, html("b", {}, `${classes[label]} → ${classes[predicted]}`), ` ${percent(confidence, 0)}`);

function mistakes() {
  section("mistakes", "Mistakes", "The most confident mistakes",
    data.mistakes.length === 0 ? note(tested > right ? "There are too few images to explain any." : "There are none.")
      : note("The pixels behind each wrong answer, by a model that had not seen the image.",
          html("span", { class: "legend" }, "Against that answer", html("span", { class: "scale" }), "For it")),
    html("div", { class: "cards" }, data.mistakes.map((mistake) =>
      html("figure", {}, jpeg(mistake.picture, { class: "heat", alt: "The image and its heat map" }),
        html("figcaption", {}, verdictText(mistake), images.get(mistake.item)?.name)))));
}

function doubts() {
  const listed = (shown, all) => (all === 0 ? " There are none." : shown < all && ` The first ${shown} of ${count(all)} are shown.`);
  section("labels", "Labels", "Labels to check",
    html("h3", {}, "Likely wrong labels"),
    note("Whenever these were held out, another class got over 75%, and their label under 10%. Some will only be hard images.", listed(data.suspects.length, data.suspect_count)),
    html("div", { class: "gallery wide" }, data.suspects.map((verdict) => thumbnail(verdict.item, verdictText(verdict)))),
    html("h3", {}, "Duplicates"),
    note("Each set is one picture, perhaps saved again or resized.", listed(data.duplicates.length, data.duplicate_count)),
    html("div", { class: "cards scroll" }, data.duplicates.map(({ items, count, agrees }) =>
      html("div", {}, html("div", { class: agrees ? "faint" : "warning" }, `${count} copies${agrees ? "" : ", with conflicting labels"}`),
        html("div", { class: "gallery" }, items.map((item) => thumbnail(item, html("div", {}, html("b", {}, images.get(item)?.label)))))))));
}

function curveChart(curve) {
  const [width, height] = [520, 220];
  const floor = Math.floor(10 * Math.min(...curve.map((point) => point.low))) / 10;
  const x = (items) => 20 + ((width - 40) * Math.log(items / curve[0].items)) / Math.log(curve.at(-1).items / curve[0].items);
  const y = (share) => (height * (1 - share)) / (1 - floor);
  const along = (field) => curve.map((point) => `${x(point.items)},${y(point[field])}`);
  const step = floor < 0.5 ? 0.2 : floor < 0.8 ? 0.1 : 0.05;
  const levels = Array.from({ length: Math.floor((1 - floor) / step + 1.001) }, (_, i) => 1 - i * step);
  return svg("svg", { width: width + 60, viewBox: `-46 -24 ${width + 60} ${height + 68}`, role: "img", "aria-label": "Learning curve" },
    levels.flatMap((level) => [
      svg("path", { class: "grid", d: `M0 ${y(level)}H${width}` }),
      svg("text", { x: -8, y: y(level) + 4, "text-anchor": "end" }, percent(level, 0)),
    ]),
    svg("polygon", { points: [...along("low"), ...along("high").reverse()].join(" "), fill: "#0072b2", "fill-opacity": 0.12 }),
    svg("polyline", { points: along("value").join(" "), fill: "none", stroke: "#0072b2", "stroke-width": 2 }),
    curve.flatMap(({ items, value }) => [
      svg("circle", { cx: x(items), cy: y(value), r: 4, fill: "#0072b2" }),
      svg("text", { x: x(items), y: y(value) - 10, "text-anchor": "middle", "font-weight": 600 }, percent(value)),
      svg("text", { x: x(items), y: height + 18, "text-anchor": "middle" }, count(items)),
    ]),
    svg("text", { x: width / 2, y: height + 38, "text-anchor": "middle" }, "Training images"));
}

function learningCurve() {
  const curve = data.curve.map(([items, value, low, high]) => ({ items, value, low, high }));
  const [before, last] = curve.slice(-2);
  const advice = () => {
    const gain = last.value - before.value;
    return `From ${count(before.items)} to ${count(last.items)} images, accuracy moved by ${points(gain)} points. ` +
      (last.value > 0.995 ? "There is little left to gain."
        : gain > 0.01 || gain > 0.15 * (1 - before.value) ? "It is still rising, so more labels should help."
        : "No clear rise shows, so check the labels and the images before adding more.");
  };
  section("curve", "More labels?", "Would more labels help?",
    last ? [html("p", {}, advice()), curveChart(curve), note("Balanced accuracy, with its 95% interval, as training measured it on images that it held out from its own.")]
      : note("There are too few images to tell. More will help."));
}

function words() {
  const cards = data.words.map((own, label) => own.length > 0 && html("div", {}, html("h3", {}, classes[label]),
    own.map(({ block, word, evidence, picture }) => html("figure", { class: "word" }, jpeg(picture, { alt: "Patches of one word" }),
      html("figcaption", {}, `${block}, word ${word}: +${evidence.toPrecision(2)} per image`)))));
  const filter = ({ target }) => cards.forEach((card, label) => {
    if (card) card.hidden = !classes[label].toLowerCase().includes(target.value.toLowerCase());
  });
  section("words", "Words", "The words that speak for each class",
    note("Each row is a visual word that adds much to the class’s score, with its strongest patch in a few typical images."),
    classes.length > 12 && html("input", { type: "search", placeholder: "Find a class", "aria-label": "Find a class", oninput: filter }),
    html("div", { class: classes.length > 12 ? "cards scroll" : "cards" }, cards));
}

function times() {
  const names = { image: "Decoding", sift: "Descriptors", descriptor: "Projection", regions: "Superpixels", coder: "Coding and pooling" };
  const shares = (heads, values, digits) => table(heads, Object.entries(values).map(([name, value]) =>
    [names[name] ?? name, bar(value.toFixed(digits), value / total(Object.values(values)))]));
  section("time", "Time", "Time per stage", html("div", { class: "columns" },
    shares(["This run", "Seconds"], data.stages, 2), shares(["One image, on one thread", "Milliseconds"], data.milliseconds, 1)));
}

function options() {
  const listing = (values) => html("pre", {}, `{\n${Object.entries(values)
    .map(([stage, own]) => `  "${stage}": ${JSON.stringify(own, null, 1).replace(/\n */g, " ")}`).join(",\n")}\n}`);
  section("options", "Options", "The exact options",
    note("Save them as a file for --config to run the same pipeline.",
      data.splits && ` The splits: ${Object.entries(data.splits).filter(([name, value]) => value || name === "seed").map((pair) => pair.join(" ")).join(", ")}.`),
    listing(data.options),
    data.candidates?.map(({ name, options }) => html("details", {}, html("summary", {}, name), listing(options))),
    data.blocks.length > 1 && [html("h3", {}, `The blocks that ${data.splits ? "the last split’s training" : "training"} chose`),
      note([...data.blocks].sort((a, b) => b[1] - a[1]).map(([name, weight]) => `${name} (${percent(weight, 0)})`).join(", "))]);
}

document.title = `${data.title} · patchlex`;
headline();
if (data.candidates) candidates();
if (tested > 0) [confusion, perClass, mistakes].forEach((draw) => draw());
doubts();
learningCurve();
if (tested > 0) words();
times();
options();
document.querySelector("main").append(html("footer", {}, `Made by patchlex ${data.version}.`));
