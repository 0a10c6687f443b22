import type { ComponentChildren } from "preact";
import type { event, model } from "../../api/types.gen";
import { me } from "../../app/me";
import { Icon } from "../../ui/Icon";
import { Badge } from "../../ui/marks";
import { Picture } from "../../ui/Picture";
import { usePlace } from "../session/place";
import { t } from "./messages";

interface Props {
  /** The reader, if it is left out. */
  from?: event.Person;
  text: string;
  attachments?: event.Attachment[];
  /** It has not reached the agent. */
  waiting?: boolean;
  /** Goes under it. */
  children?: ComponentChildren;
}

/** A person's words, exactly as they were typed. */
export function Message({ from, text, attachments = [], waiting, children }: Props) {
  const files = attachments.map(({ name, image }, index) =>
    image ? (
      <Stored key={index} image={image} name={name} />
    ) : (
      <Badge key={index} icon="file">
        <span class="clip">{name}</span>
      </Badge>
    ),
  );
  if (from?.outside) {
    return (
      <figure class="outside stack">
        <figcaption class="row muted small">
          <Icon name={from.outside === "mail" ? "mail" : "globe"} size={15} />
          <span>
            <strong>{sourceName(from.outside)}</strong> · {t("onlyData", { name: from.name })}
          </span>
        </figcaption>
        <blockquote class="verbatim" tabIndex={0}>
          {text}
        </blockquote>
        {files}
        {children}
      </figure>
    );
  }
  return (
    <div class="message" data-waiting={waiting}>
      {from && from.name !== me.value?.name && <span class="muted small">{from.name}</span>}
      {files}
      {text && <p class="bubble verbatim">{text}</p>}
      {children}
    </div>
  );
}

const sourceName = (source: string) => (`from.${source}` in t.all.en ? t(`from.${source}` as "from.mail") : source);

/** An image that the log names. Its size is known, so nothing moves when it arrives. */
export function Stored({ image, name }: { image: model.Image; name: string }) {
  const { api } = usePlace();
  const scale = Math.min(1, 240 / image.height, 400 / image.width);
  return (
    <Picture
      source={image.blob}
      load={() => api.blob(image.blob ?? "")}
      alt={name}
      width={image.width * scale}
      height={image.height * scale}
    />
  );
}
