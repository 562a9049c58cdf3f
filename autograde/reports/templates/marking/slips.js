// What is wrong with a typed cell. For a box it is only a hint: `marks` has the last word.

const REST_BLANK = "--";
const CLEAR = "clear";
const BLANKS = ["-", "–", "—", REST_BLANK];
const NUMBER = /^[-+−]?(\d+[.,]?\d*|[.,]\d+)( ?\/ ?\d+)? ?(%|bits?|nats?)?$/;
const MARK = /^(\d*\.?\d+(?:e[-+]?\d+)?) ?(%?)$/;

function isVersion(text) {
  const version = text.toUpperCase().replace(/\s/g, "").replace(/^VERSION|!$/g, "");
  return ["absent", CLEAR].includes(text.toLowerCase()) || data.versions.includes(version);
}

function isMark(text, most) {
  const [, score, perCent] = MARK.exec(text.replace(",", ".")) ?? [];
  return text.toLowerCase() === "auto" || Number(score) <= (perCent ? 100 : most);
}

function isOption(text, options) {
  return options.includes(text.replace(/^[\s().'"“”‘’]+|[\s().'"“”‘’]+$/g, "").toLowerCase());
}

// Empty if it looks right.
function faultOf(field) {
  const text = field.value.trim();
  const { kind, most } = field.dataset;
  if (!text) return "";
  if (kind === "version") return isVersion(text) ? "" : "is no version of this exam, so it is not kept";
  if (BLANKS.includes(text)) return "";
  if (kind === "mark" && !isMark(text, Number(most))) return `is no mark from 0 to ${most}, so it is not kept`;
  if (kind === "number" && !NUMBER.test(text)) return "does not look like a number";
  if (kind === "option" && !isOption(text, data.options[field.name])) return "is none of its options";
  if (kind === "tree" && MARK.test(text.replace(",", "."))) return "is no tree. A mark goes into the next box";
  if (kind === "tree" && text.split("(").length !== text.split(")").length) return "lacks a bracket";
  return "";
}

function slipIn(field) {
  return faultOf(field) && `${field.dataset.called}: “${field.value.trim()}” ${faultOf(field)}.`;
}

// `marks` would refuse the whole file for it.
function isRefused(field) {
  return ["version", "mark"].includes(field.dataset.kind) && Boolean(faultOf(field));
}
