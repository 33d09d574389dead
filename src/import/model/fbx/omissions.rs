//! Notes on what a file holds and the reader does not use. Each list here is of what is used or harmless, so that
//! anything new is reported.

use std::collections::BTreeSet;

use ufbx::{AnimProp, Element, ElementType, InheritMode, Node, Scene, SkinningMethod, WarningType};

use super::curves::changes;
use super::numbers::vec3;
use crate::base::{Notes, names};

/// The properties of a node or a blend channel that takes are read for.
const ANIMATED: [&str; 12] = [
    "Lcl Translation",
    "Lcl Rotation",
    "Lcl Scaling",
    "PreRotation",
    "PostRotation",
    "RotationOrder",
    "RotationOffset",
    "RotationPivot",
    "ScalingOffset",
    "ScalingPivot",
    "DeformPercent",
    // Of a layer of animation.
    "Weight",
];

/// The most that two scales differ by rounding.
const SAME_SCALE: f64 = 1e-3;

pub fn report(scene: &Scene, notes: &Notes) {
    let kinds: BTreeSet<String> = scene.elements.iter().filter_map(|element| unused_kind(scene, element)).collect();
    if !kinds.is_empty() {
        notes.add(format!("its {} are left out", names::listed(kinds.iter().map(String::as_str))));
    }
    let props = scene.anim_layers.iter().flat_map(|layer| &layer.anim_props).filter(|prop| is_lost(scene, prop));
    let props: BTreeSet<&str> = props.map(|prop| &*prop.prop_name).collect();
    if !props.is_empty() {
        notes.add(format!("the animation of {} is left out", names::listed(props)));
    }
    let passed_on = scales_passed_on(scene);
    if !passed_on.is_empty() {
        let cure = "export it with segment scale compensation off to see the same in both programs";
        notes.add(format!(
            "the scale of {} is inherited, although the file says otherwise; {cure}",
            names::listed(passed_on)
        ));
    }
    for mesh in &scene.meshes {
        let blends_methods = |skin: &ufbx::Ref<ufbx::SkinDeformer>| {
            skin.skinning_method == SkinningMethod::BlendedDqLinear && skin.dq_weights.iter().any(|&share| share > 0.0)
        };
        let losses = [
            (mesh.num_point_faces + mesh.num_line_faces > 0, "points and lines are left out: only triangles are drawn"),
            (mesh.vertex_uv.indices.contains(&u32::MAX), "some corners have no texture coordinates, and get (0, 0)"),
            (mesh.color_sets.len() > 1, "only the first set of vertex colors is read"),
            (mesh.skin_deformers.len() > 1, "only the first skin of a mesh is read"),
            (mesh.skin_deformers.iter().any(blends_methods), "skinning that blends two methods becomes linear"),
            (mesh.subdivision_display_mode != ufbx::SubdivisionDisplayMode::Disabled, "meshes are not subdivided"),
        ];
        notes.extend(losses.into_iter().filter(|(is_lost, _)| *is_lost).map(|(_, note)| note));
    }
    for warning in &scene.metadata.warnings {
        let is_harmless = match warning.type_ {
            WarningType::DuplicateConnection | WarningType::EmptyFaceRemoved => true,
            // It is usually in a path on the author's machine.
            WarningType::BadUnicode => {
                scene.elements.iter().all(|element| !element.name.contains(char::REPLACEMENT_CHARACTER))
            }
            _ => false,
        };
        if !is_harmless {
            notes.add(format!("it is read in spite of a fault: {}", warning.description));
        }
    }
}

/// The nodes whose scale is uneven or animated, and which have a child that would not inherit it as it stands.
fn scales_passed_on(scene: &Scene) -> Vec<&str> {
    let swings = |curve: &ufbx::Ref<ufbx::AnimCurve>| curve.max_value - curve.min_value > SAME_SCALE;
    let scalings =
        scene.anim_layers.iter().flat_map(|layer| &layer.anim_props).filter(|prop| prop.prop_name == "Lcl Scaling");
    let scalings = scalings.filter(|prop| prop.anim_value.curves.iter().flatten().any(swings));
    let animated: BTreeSet<u32> = scalings.map(|prop| prop.element.element_id).collect();
    let is_passed_on = |node: &&Node| {
        let scale = vec3(node.local_transform.scale).abs().as_dvec3();
        let is_uneven = scale.max_element() > scale.min_element() * (1.0 + SAME_SCALE);
        let refuses = |child: &ufbx::Ref<Node>| match child.original_inherit_mode {
            InheritMode::Normal => false,
            InheritMode::ComponentwiseScale => is_uneven,
            InheritMode::IgnoreParentScale => is_uneven || animated.contains(&node.element.element_id),
        };
        node.children.iter().any(refuses)
    };
    (&scene.nodes).into_iter().filter(is_passed_on).map(|node| &*node.element.name).collect()
}

/// What to call the things of an element's kind, if they are missed.
fn unused_kind(scene: &Scene, element: &Element) -> Option<String> {
    use ElementType::*;
    let kind = match element.type_ {
        Node | Mesh | Bone | Empty | LodGroup | Material | Texture | Video | Shader | ShaderBinding => return None,
        SkinDeformer | SkinCluster | BlendDeformer | BlendChannel | BlendShape | Pose => return None,
        AnimStack | AnimLayer | AnimValue | AnimCurve => return None,
        // An editor's own bookkeeping.
        CameraSwitcher | Marker | DisplayLayer | SelectionSet | SelectionNode | Character | MetadataObject => {
            return None;
        }
        Camera | StereoCamera => "cameras",
        Light => "lights",
        LineCurve | NurbsCurve => "curves",
        NurbsSurface | NurbsTrimSurface | NurbsTrimBoundary => "NURBS surfaces",
        CacheDeformer | CacheFile => "geometry caches",
        Constraint => "constraints",
        AudioLayer | AudioClip => "sounds",
        ProceduralGeometry => "procedural shapes",
        Unknown => {
            let ufbx::Unknown { type_, super_type, sub_type, .. } = &scene.unknowns[element.typed_id as usize];
            let kind = [type_, super_type, sub_type].into_iter().find(|kind| !kind.is_empty());
            return Some(kind.map_or("objects of no kind".to_owned(), |kind| format!("'{kind}' objects")));
        }
    };
    Some(kind.to_owned())
}

/// A curve that never changes is no loss, and nor is one of something that has been reported as a whole.
fn is_lost(scene: &Scene, prop: &AnimProp) -> bool {
    let is_reported = matches!(prop.element.type_, ElementType::Camera | ElementType::Light | ElementType::Constraint);
    // Exporters repeat the curve of a blend channel on its mesh.
    let is_repeated = || scene.blend_channels.iter().any(|channel| channel.element.name.ends_with(&*prop.prop_name));
    changes(prop) && !is_reported && !is_repeated() && !ANIMATED.contains(&&*prop.prop_name)
}
