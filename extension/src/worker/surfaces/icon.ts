const SIZE = 32;

let base: Promise<ImageBitmap> | undefined;

/** Grey unless the link is up, and with a moon under Silent. The moon takes the corner opposite the badge. */
export async function drawIcon({ isOn, isSilent }: { isOn: boolean; isSilent: boolean }): Promise<ImageData> {
  base ??= fetch(chrome.runtime.getURL(`icons/${SIZE}.png`))
    .then((response) => response.blob())
    .then(createImageBitmap);
  const image = await base;
  const canvas = new OffscreenCanvas(SIZE, SIZE).getContext('2d');
  if (!canvas) throw new Error('The browser gave no canvas for the icon.');
  const disc = (color: string, x: number, y: number, radius: number): void => {
    canvas.fillStyle = color;
    canvas.beginPath();
    canvas.arc(x, y, radius, 0, 2 * Math.PI);
    canvas.fill();
  };
  canvas.filter = isOn ? 'none' : 'grayscale(1) brightness(1.3)';
  canvas.drawImage(image, 0, 0);
  canvas.filter = 'none';
  if (isSilent) {
    disc('#202124', 9, 9, 9);
    disc('#ffffff', 9, 9, 6.5);
    disc('#202124', 11.5, 6.5, 5);
  }
  return canvas.getImageData(0, 0, SIZE, SIZE);
}
