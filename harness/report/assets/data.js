"use strict";
// Reads what html.c put into the page.

async function pageData(id) {
  const { type, textContent } = document.getElementById(id);
  if (type === "application/json") return JSON.parse(textContent);
  const text = atob(textContent), bytes = new Uint8Array(text.length);
  for (let i = 0; i < text.length; i++) bytes[i] = text.charCodeAt(i);
  return new Response(new Response(bytes).body.pipeThrough(new DecompressionStream("deflate"))).json();
}

let frameTexts;

async function textOfFrame(frame) {
  if (frame.text_at === undefined) return frame.text;
  frameTexts ??= pageData("frame-texts");
  return (await frameTexts)[frame.text_at];
}
