export const readMethods = {
  title: (_params: null): string => document.title,
};
