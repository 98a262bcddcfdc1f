export const QUESTIONS = {}, KINDS = {};
export const titleOf = (f) => f.command, formPage = () => {}, formView = () => {};
