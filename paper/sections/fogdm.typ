#import "../lib/facts.typ": *
#import "../lib/items.typ": drawn, introduced, tabled
#import "../lib/settings.typ": mark, setting

= Tan and Pu: FOGDM and GSDM <fogdm>

== Descent on a narrow valley

The paper introduces its step rules on $f(u) = 0.1 u_1^2 + 2 u_2^2$, starting from $(-5, -2)$, an
example from Zhang et al. @d2l. The two curvatures differ twentyfold, so no single rate suits both
coordinates: GD diverges along $u_2$ once $eta > 0.5$, while $u_1$ shrinks by only $0.2 eta$ of its
value at each step. GSDM ignores curvature, and then keeps stepping by $eta$ across the optimum.
FOGDM above order 1 lies between the two, with the residual swing of @cycle; below order 1 a long
step lengthens the next, and a large rate can run away. In each figure the upper row shows the path
over the contours of $f$, from the hollow point towards the optimum at the cross. The lower row
shows how far each coordinate is from zero. Tags in the captions say whether a setting
is stated in the paper#mark("paper"), inferred#mark("inferred") or calibrated#mark("calibrated").

// Each panel's settings, with their marks: the paper states few of them.
#let panels(name) = {
  let described = facts.toy.at(name).enumerate().map(((index, rule)) => {
    let value(key) = setting("toy." + name + "." + str(index) + "." + key)
    let order = if rule == "fogdm" [$alpha$~=~#value("order"), ]
    [(#str.from-unicode(97 + index))~#order$eta$~=~#value("rate"), #value("steps")~steps]
  })
  [#described.join("; ").]
}
#let toy(name, lead) = drawn(name)[*#lead* #panels(name)]

#toy("fogdm_figure1")[The rate in gradient descent.]
#toy("fogdm_figure2")[The rate in sign descent.]
#toy("fogdm_figure3")[The order in fractional descent.]
#toy("fogdm_figure4")[The rate at a high order.]
#toy("fogdm_figure5")[The rate at a low order.]

#let clean(name) = items.at(name).range.clean_accuracy.map(end => end.value + "%").join(" to ")
#let ours(name) = [Our network, on #experiments.at(name).data,]
#let findings(name) = [
  After the attacks its accuracy #spread(name, "accuracy", unit: "%"), and arr #spread(name, "arr").
  The number of passes per image #spread(name, "passes"). #comparison(name)
]
#let reading = [
  Under each image is the network's answer, in bold if it is wrong. Images are drawn on a fixed
  $[0, 1]$ scale. Differences from the source are multiplied by the factor under them and drawn on
  $[-1, 1]$]
#let zero-is(name) = {
  if experiments.at(name).channels == 1 [, from blue through white to red.] else [, with zero as mid-grey.]
}

#let subject(name, usual) = if comparable(name) { usual } else { experiments.at(items.at(name).experiment).title }

== Attacks on #subject("fogdm_table1")[photographs]

The first experiment of the paper fine-tunes a ResNet @he on the Oxford-IIIT Pet photographs and
attacks it in five ways. #ours("pets") classifies #clean("fogdm_table1") of the sampled images
correctly#if comparable("fogdm_table1") [; the paper reports #published.at("pets.train_accuracy")% on its training set].
#findings("fogdm_table1") Read the seconds with the passes: each attack has its own budget of steps,
so a shorter time need not mean a cheaper step.

#tabled("fogdm_table1")[
  #introduced("fogdm_table1")
  #if comparable("fogdm_table1") [The published seconds are for one image at a time.]
]

#let sweep = facts.sweep
@fogdm_figure6 shows what the attacks do to the images. Changing FOGDM's order leads from one image
to different results (@fogdm_figure7). With #sweep.fooled
of the #sweep.orders orders tried here, the result is misclassified. The
relative change lies between #sweep.least and #sweep.most, and is least at order #sweep.best_order
(@fogdm_figure8). #if comparable("fogdm_table1") [The paper finds its minimum at
#published.at("pets.fogdm.best_order"), also on a single image; its position can differ from one image to the next.]

#drawn("fogdm_figure6")[*What the attacks of @fogdm_table1 do to an image.* #reading#zero-is("pets")]
#drawn("fogdm_figure7")[*One image under FOGDM, by order.* Read as @fogdm_figure6.]
#drawn("fogdm_figure8")[*Size of the change, by order:* $norm(x' - x, size: #0%)_2 slash norm(x)_2$ for the image of @fogdm_figure7.]

== Attacks on #subject("fogdm_table2")[digits]

The paper's second experiment attacks a small LeNet on MNIST, and allows much larger changes.
#ours("mnist") classifies #clean("fogdm_table2") of the sampled images correctly#if comparable("fogdm_table2") [; the paper reports
#published.at("mnist.clean_accuracy")% on the whole test set]. #findings("fogdm_table2")
@fogdm_figure9 shows examples.

#tabled("fogdm_table2")[
  *#items.fogdm_table2.title.*
  #let constant = facts.settings.at("mnist.attacks.fogdm.c")
  #if comparable("fogdm_table2") and constant.value == constant.reference [
    FOGDM's $c$~=~#constant.value is calibrated: it was chosen to match the published row, so
    agreement in that row confirms nothing.
  ]
]
#drawn("fogdm_figure9")[*What the attacks of @fogdm_table2 do to an image.* #reading#zero-is("mnist")]
