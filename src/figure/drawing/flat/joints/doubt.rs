use super::{fit::Fit,search::Candidate,body::*,parts::*,shape::ramp};
pub fn doubtful_roles(_:&Fit,_:&[Candidate])->[bool;15]{[false;15]}
pub fn feats(fit:&Fit,cs:&[Candidate])->Vec<Vec<f32>>{ let e=fit.evidence; let h=e.height(); let b=&fit.body;
(0..4).map(|l|{ let m=|f:&dyn Fn(&Body)->f32,d:f32|cs.iter().find(|c|f(&c.body)>d*h).map_or(99.0,|c|c.cost-fit.cost);
let end=|o:&Body|o.limbs[l].joints[END].distance(b.limbs[l].joints[END]); let all=|o:&Body|o.limbs[l].distance(&b.limbs[l]);
let mut own=0.0f32; for p in &parts_of(b)[3+3*l..6+3*l]{p.judge(e,&mut own)}
let free=ramp(e.at(b.limbs[l].joints[END]).depth-b.limbs[l].radii[1],[0.0,8.0]);
vec![is_arm(l) as u8 as f32,fit.cost,m(&end,0.06).min(15.),m(&end,0.1).min(15.),m(&all,0.06).min(15.),m(&all,0.1).min(15.),m(&|o|o.neck.distance(b.neck),0.08).min(20.),if is_arm(l){own}else{0.},if is_arm(l){0.}else{own},free,b.limbs[l].radius()/h,b.limbs[l].bone(END).ends[0].distance(b.limbs[l].joints[TIP])/h, 1.0-b.limbs[l].bone(BEND).direction().dot(b.limbs[l].bone(END).direction())]}).collect()}
