import { messages } from "../../i18n";

export const t = messages({
  en: {
    title: "Get started",
    heading: "Welcome to Dogged",
    pitch:
      "Give it a goal, the commands that prove it, and a budget. It works until the proof passes or the budget is spent.",
    ownerOnly: "The owner of this server chooses its model and starts its sessions. They will appear in the sidebar.",
    chooseModel: "Choose a model",
    subscription: "Use a subscription that you have",
    useWorker: "Use {title}",
    workerHint:
      "These are installed here, and need no key once you have logged in to them. Limits of money then hold only between rounds, and Dogged does not review their own commands, which can read that login.",
    chooseFolder: "Pick a folder",
    done: "Done",
    change: "Change",
    browse: "Browse…",
    start: "Start in this folder",
    folderHint: "The agent will work on the files in it.",
    demoTitle: "Or watch it work first",
    demoScripted:
      "It mends a small broken Go project. The model is a scripted stand-in, so no key is needed. The checks are real, and need Go.",
    demoWithModel:
      "It mends a small broken Go project in a temporary folder, with your model and at its price. The checks need Go.",
    demo: "Try the demo",
  },
  zh: {
    title: "开始使用",
    heading: "欢迎使用 Dogged",
    pitch: "给它一个目标、用于验证的命令和一份预算，它就会一直工作，直到验证通过或预算用完。",
    ownerOnly: "模型由服务器的所有者选择，会话也由其创建。会话会显示在侧边栏中。",
    chooseModel: "选择模型",
    subscription: "使用你已有的订阅",
    useWorker: "使用 {title}",
    workerHint:
      "这些工具已安装在本机，登录后无需密钥。此时金额限制只在两轮之间生效，Dogged 也不会审查它们自己的命令，而这些命令可以读取该登录凭据。",
    chooseFolder: "选择文件夹",
    done: "已完成",
    change: "更改",
    browse: "浏览…",
    start: "在此文件夹中开始",
    folderHint: "智能体将处理其中的文件。",
    demoTitle: "也可以先看看它如何工作",
    demoScripted: "它会修复一个有问题的小型 Go 项目。模型由预设脚本代替，因此无需密钥。检查是真实运行的，需要安装 Go。",
    demoWithModel: "它会在临时文件夹中修复一个有问题的小型 Go 项目，使用你的模型并按其价格计费。检查需要安装 Go。",
    demo: "试用演示",
  },
  vi: {
    title: "Bắt đầu",
    heading: "Chào mừng bạn đến với Dogged",
    pitch:
      "Hãy giao một mục tiêu, các lệnh để kiểm chứng và một ngân sách. Dogged sẽ làm đến khi kiểm chứng đạt hoặc hết ngân sách.",
    ownerOnly: "Chủ máy chủ này chọn mô hình và tạo các phiên. Các phiên sẽ hiện ở thanh bên.",
    chooseModel: "Chọn mô hình",
    subscription: "Dùng gói thuê bao bạn đang có",
    useWorker: "Dùng {title}",
    workerHint:
      "Các công cụ này đã được cài trên máy và không cần khóa sau khi bạn đăng nhập. Khi đó giới hạn tiền chỉ áp dụng giữa các vòng, và Dogged không duyệt các lệnh riêng của chúng; các lệnh này đọc được thông tin đăng nhập đó.",
    chooseFolder: "Chọn thư mục",
    done: "Đã xong",
    change: "Đổi",
    browse: "Chọn…",
    start: "Bắt đầu trong thư mục này",
    folderHint: "Tác tử sẽ làm việc với các tệp trong đó.",
    demoTitle: "Hoặc xem thử trước",
    demoScripted:
      "Dogged sẽ sửa một dự án Go nhỏ đang lỗi. Mô hình được thay bằng kịch bản có sẵn nên không cần khóa. Các kiểm tra chạy thật và cần có Go.",
    demoWithModel:
      "Dogged sẽ sửa một dự án Go nhỏ đang lỗi trong thư mục tạm, dùng mô hình của bạn và tính phí theo giá của nó. Các kiểm tra cần có Go.",
    demo: "Chạy bản demo",
  },
});
