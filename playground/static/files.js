// Files from the person's computer.
import { el } from "./dom.js";

const MAX_FILE_BYTES = 10 * 1024 * 1024;

export function chooseFile(then) {
  const input = el("input", { type: "file", onchange: () => input.files[0] && then(input.files[0]) });
  input.click();
}

export async function encode(file) {
  if (file.size > MAX_FILE_BYTES) throw new Error("Discord takes files of 10 MiB at most.");
  const reader = new FileReader();
  await new Promise((resolve, reject) => {
    reader.onload = resolve;
    reader.onerror = () => reject(reader.error);
    reader.readAsDataURL(file);
  });
  return { name: file.name, data: reader.result.split(",")[1] ?? "" };
}
