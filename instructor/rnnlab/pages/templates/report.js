"use strict";
const BRIEF = 100; // report.css hides the rows after this many until they are asked for, so a large class opens at once
const find = (selector) => document.querySelector(`#students ${selector}`);
const [table, body, search, choice, showAll] = ["table", "tbody", "input", "select", "#show-all"].map(find);
const headers = [...table.tHead.rows[0].cells];
const folded = (text) => text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();
const students = [...body.rows].map((row, place) => ({ row, place, name: folded(row.querySelector("a").textContent) }));

function count() {
  const [shown, all] = [body.rows.length, students.length].map((number) => number.toLocaleString("en"));
  find("output").value = `${shown} of ${all}`;
  showAll.textContent = `Show all ${shown}`;
  showAll.hidden = body.rows.length <= BRIEF || !table.classList.contains("brief");
}

function show() {
  const words = folded(search.value).split(/\s+/);
  const wanted = ({ row, name }) =>
    words.every((word) => name.includes(word)) && (!choice.value || row.dataset.tags.split(" ").includes(choice.value));
  body.replaceChildren(); // in one step: rows that leave one by one each restyle all those after them
  body.append(...students.filter(wanted).map(({ row }) => row));
  count();
}

function sort(header, column) {
  const sign = header.getAttribute("aria-sort") === "ascending" ? -1 : 1;
  headers.forEach((other) => other.removeAttribute("aria-sort"));
  header.setAttribute("aria-sort", sign > 0 ? "ascending" : "descending");
  for (const student of students) {
    student.key = column ? Number(student.row.cells[column].textContent) : student.place;
  }
  // No mark is not a low mark: those rows come last in either direction.
  students.sort((a, b) => isNaN(a.key) - isNaN(b.key) || sign * (a.key - b.key) || a.place - b.place);
  show();
}

headers.forEach((header, column) => header.addEventListener("click", () => sort(header, column)));
search.addEventListener("input", show);
choice.addEventListener("change", show);
showAll.addEventListener("click", () => {
  table.classList.remove("brief");
  count();
});
find("#controls").hidden = false;
count();
