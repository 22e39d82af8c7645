import { Autocomplete, MenuItem, TextField } from "@mui/material";
import { createElement as h, useState } from "react";
import { createRoot } from "react-dom/client";
import TomSelect from "tom-select";
import "tom-select/dist/css/tom-select.css";

const items = (...names) => names.map((name) => h(MenuItem, { key: name, value: name }, name));

function Form() {
  const [size, setSize] = useState("M4");
  const [finish, setFinish] = useState("Raw");
  const [country, setCountry] = useState(null);
  const [tools, setTools] = useState(["Saw"]);
  window.state = { size, finish, country };
  window.tools = tools;
  const late = ({ target: { value } }) => setTimeout(() => setFinish(value), 250);
  return h("div", null,
    h(TextField, { select: true, label: "Size", value: size, onChange: (e) => setSize(e.target.value) }, items("M4", "M6")),
    h(TextField, { select: true, label: "Fixed", value: "Steel" }, items("Steel", "Brass")),
    h("select", { "aria-label": "Finish", value: finish, onChange: late }, h("option", null, "Raw"), h("option", null, "Zinc")),
    h(Autocomplete, {
      options: ["Nepal", "Norway"], value: country, onChange: (_, value) => setCountry(value),
      renderInput: (props) => h(TextField, { ...props, label: "Country" }),
    }),
    h(Autocomplete, {
      multiple: true, options: ["Saw", "Drill", "File"], value: tools, onChange: (_, value) => setTools(value),
      renderInput: (props) => h(TextField, { ...props, label: "Tools" }),
    }));
}
createRoot(document.body.appendChild(document.createElement("div"))).render(h(Form));

document.body.insertAdjacentHTML("beforeend",
  `<label for=thread>Thread</label><select id=thread><option>Coarse<option value=f>Fine</select>`);
window.widget = new TomSelect("#thread");
