import { messages } from "../../i18n";

export const t = messages({
  en: {
    intro: "Every card and state, drawn from made-up data. Nothing here reaches a session.",
    inert: "This is only a sample.",
    statuses: "Sessions",
    conversation: "Conversation",
    pending: "Cards that await an answer",
    answered: "Cards that are answered",
    goals: "The goal bar",
    composer: "Composer",
  },
  zh: {
    intro: "用示例数据展示所有卡片和状态。这里的操作不会影响任何会话。",
    inert: "这只是示例。",
    statuses: "会话",
    conversation: "对话",
    pending: "等待回复的卡片",
    answered: "已回复的卡片",
    goals: "目标栏",
    composer: "输入框",
  },
  vi: {
    intro: "Mọi thẻ và trạng thái, dựng từ dữ liệu mẫu. Thao tác ở đây không ảnh hưởng đến phiên nào.",
    inert: "Đây chỉ là mẫu.",
    statuses: "Các phiên",
    conversation: "Trò chuyện",
    pending: "Thẻ đang chờ trả lời",
    answered: "Thẻ đã trả lời",
    goals: "Thanh mục tiêu",
    composer: "Ô soạn tin",
  },
});
