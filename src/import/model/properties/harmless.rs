//! The properties that are not used, and whose loss changes nothing that Limber would show or bake.

use wildmatch::WildMatch;

const HARMLESS: &[&str] = &[
    // Words for people, and other programs' own data.
    "*extras",
    "*.name",
    "asset.*",
    "*extensions.KHR_xmp_json_ld",
    // Hints for a loader, and what follows from the data itself.
    "extensionsUsed",
    "accessors.min",
    "accessors.max",
    "buffers.byteLength",
    "buffers.extensions.*_meshopt_compression",
    "bufferViews.target",
    "images.mimeType",
    "skins.skeleton",
    // The light is Limber's own, and has no use for these.
    "materials.*.metallicFactor",
    "materials.*.roughnessFactor",
    "materials.*.glossinessFactor",
    "*mtoon.shading*Factor",
    "*mtoon.giEqualizationFactor",
    "*mtoon.giIntensityFactor",
    // These tune what is reported by itself if it is there: a rim, a matcap, a texture.
    "*mtoon.matcapFactor",
    "*mtoon.rimLightingMixFactor",
    "*mtoon.parametricRimFresnelPowerFactor",
    "*mtoon.parametricRimLiftFactor",
    // Blended triangles are sorted by depth.
    "*mtoon.renderQueueOffsetNumber",
    "*mtoon.transparentWithZWrite",
    // VRM's words for people, and its settings for a headset or for Unity's own IK.
    "*.specVersion",
    "extensions.VRM*.meta",
    "extensions.VRM.exporterVersion",
    "extensions.VRM*.comment",
    "extensions.VRM*.firstPerson",
    "extensions.VRM.firstPerson.*",
    "extensions.VRM*.lookAt.offsetFromHeadBone",
    "extensions.VRM.humanoid.*",
    // Version 0 repeats its glTF materials for Unity.
    "*.materialProperties.keywordMap",
    "*.materialProperties.tagMap",
    "*.materialProperties.renderQueue",
    "*Properties._Color",
    "*Properties._MainTex",
    "*Properties._Cutoff",
    "*Properties._Bump*",
    "*Properties._Emission*",
    "*Properties._*Blend",
    "*Properties._*Mode",
    "*Properties._ZWrite",
    "*Properties._MToonVersion",
    // Its tuning of the light, and where its textures lie, which is the same for all.
    "*floatProperties._Shad*",
    "*floatProperties._Rim*",
    "*floatProperties._*Light*",
    "*floatProperties._ReceiveShadowRate",
    "*floatProperties._OutlineScaledMaxDistance",
    "*vectorProperties._*Texture",
    "*vectorProperties._SphereAdd",
];

pub fn is_harmless(path: &str) -> bool {
    HARMLESS.iter().any(|pattern| WildMatch::new(pattern).matches(path))
}
