import { useEffect, useState } from "preact/hooks";

/** SVG is left out: opened in a tab of its own, it could run scripts. */
export const isPicture = (name: string) => /\.(png|jpe?g|gif|webp)$/i.test(name);

interface Props {
  /** Stands for the picture, which is loaded again only when this changes. */
  source: unknown;
  load: () => Promise<Blob>;
  alt: string;
  width?: number;
  height?: number;
}

/** An image that has to be fetched with the page's header. If that fails, its alt text remains. */
export function Picture({ source, load, alt, ...size }: Props) {
  const [url, setUrl] = useState<string>();
  useEffect(() => {
    // Browsers tell raster formats apart by their bytes, and never take this type for a document.
    const made = load().then((data) => URL.createObjectURL(new Blob([data], { type: "image/png" })));
    made.then(setUrl, () => {});
    return () => void made.then(URL.revokeObjectURL, () => {});
  }, [source]);
  return <img class="picture" src={url} alt={alt} {...size} />;
}
