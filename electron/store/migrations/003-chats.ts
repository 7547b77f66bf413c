export const chats = ``;
