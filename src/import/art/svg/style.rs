//! What an SVG's attributes and CSS say about one element. The renderer drops what is hidden without saying so.

use resvg::usvg::roxmltree::{Document, Node};
use simplecss::{AttributeOperator, DeclarationTokenizer, Element, PseudoClass, StyleSheet};

pub struct Styles<'a>(StyleSheet<'a>);

impl<'a> Styles<'a> {
    pub fn of(document: &'a Document) -> Self {
        let mut sheet = StyleSheet::new();
        let elements = document.descendants().filter(|node| node.has_tag_name("style"));
        for text in elements.flat_map(|style| style.children()).filter(Node::is_text).filter_map(|text| text.text()) {
            sheet.parse_more(text);
        }
        // Most rules only paint, and would be matched against every group for nothing.
        let matters = |name| matches!(name, "display" | "visibility" | "filter");
        sheet.rules.retain(|rule| rule.declarations.iter().any(|declaration| matters(declaration.name)));
        Self(sheet)
    }

    /// The value that wins on the element itself.
    fn value(&self, node: Node<'a, '_>, property: &str) -> Option<&'a str> {
        let rules = self.0.rules.iter().filter(|rule| rule.selector.matches(&Selected(node)));
        let inline = DeclarationTokenizer::from(node.attribute("style").unwrap_or(""));
        let declarations = rules.flat_map(|rule| rule.declarations.iter().copied()).chain(inline);
        // The rules are in order of specificity, and of equals this takes the last.
        let winner = declarations.filter(|own| own.name == property).max_by_key(|own| own.important);
        winner.map(|winner| winner.value).or(node.attribute(property)).map(str::trim)
    }

    pub fn is_hidden(&self, node: Node<'a, '_>) -> bool {
        // Unlike `display`, `visibility` lets what is inside show itself again.
        let shows_itself = |inner: Node<'a, '_>| self.value(inner, "visibility") == Some("visible");
        self.value(node, "display") == Some("none")
            || matches!(self.value(node, "visibility"), Some("hidden" | "collapse"))
                && !node.descendants().filter(Node::is_element).any(shows_itself)
    }

    pub fn has_filter(&self, node: Node<'a, '_>) -> bool {
        self.value(node, "filter").is_some_and(|filter| filter != "none")
    }
}

struct Selected<'a, 'input>(Node<'a, 'input>);

impl Element for Selected<'_, '_> {
    fn parent_element(&self) -> Option<Self> {
        self.0.parent_element().map(Self)
    }

    fn prev_sibling_element(&self) -> Option<Self> {
        self.0.prev_sibling_element().map(Self)
    }

    fn has_local_name(&self, name: &str) -> bool {
        self.0.has_tag_name(name)
    }

    fn attribute_matches(&self, name: &str, operator: AttributeOperator) -> bool {
        self.0.attribute(name).is_some_and(|value| operator.matches(value))
    }

    fn pseudo_class_matches(&self, class: PseudoClass) -> bool {
        class == PseudoClass::FirstChild && self.0.prev_sibling_element().is_none()
    }
}
