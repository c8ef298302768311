type Env = NodeJS.ProcessEnv;

/** The base URL, the key and the model. */
export const MODEL_VARIABLES = ['TABDUCT_OPENAI_BASE_URL', 'TABDUCT_OPENAI_API_KEY', 'TABDUCT_OPENAI_MODEL'] as const;
const [BASE_URL, API_KEY, MODEL] = MODEL_VARIABLES;

/**
 * The three variables from several places, the nearest first. A key and its address come from one place, or one
 * server would get another's key. A nearer place may name only another model.
 */
export function modelVariables(...places: (Env | undefined)[]): Env {
  const at = places.findIndex((place) => place?.[BASE_URL]?.trim() || place?.[API_KEY]?.trim());
  const model = places.slice(0, at + 1).find((place) => place?.[MODEL]?.trim())?.[MODEL];
  return { [BASE_URL]: places[at]?.[BASE_URL], [API_KEY]: places[at]?.[API_KEY], [MODEL]: model };
}
