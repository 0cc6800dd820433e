export const lessonTab = () => ({ enter() {} });
