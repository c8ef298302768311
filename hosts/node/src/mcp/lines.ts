/** Splits at line feeds alone. Current Node's readline also splits at U+2028 and U+2029, which JSON leaves unescaped. */
export async function* linesOf(input: AsyncIterable<string>): AsyncGenerator<string> {
  let line = '';
  for await (const piece of input) {
    for (const [index, part] of piece.split('\n').entries()) {
      if (index > 0) yield line;
      line = index > 0 ? part : line + part;
    }
  }
  yield line;
}
